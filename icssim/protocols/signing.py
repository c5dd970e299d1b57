"""The moves of contract signing, each checked as it is made."""

import reprlib
from collections.abc import Iterable
from typing import Any

from icssim.base.errors import InputError
from icssim.protocols.graph import Signature
from icssim.protocols.signing_tasks import Bundle, SigningTasks

Pairs = Iterable[tuple[int, int]]
"""Signatures, as `(signer, level)` pairs."""


class Signing:
    """What a schedule makes its moves on. A schedule is a function of one of these.

    Users and levels count from 1, and a signature is a `(signer, level)` pair. A move that is impossible
    or unfair raises `InputError`, so a schedule that runs to its end is fair under every timing.
    """

    def __init__(self, tasks: SigningTasks) -> None:
        self.users = tasks.users
        """Everyone, as a range from 1."""
        self.prolongations = tasks.prolongations
        """The level that everyone should reach."""
        self._tasks = tasks
        self._only = {user: (user,) for user in tasks.users}
        # What a user may send once she may send again, so a group's many exchanges are checked only once.
        self._checked: dict[tuple[int, Signature], Bundle] = {}

    def create(self, user: int, level: int) -> None:
        """She signs this level. She may do so early, and may skip levels."""
        signature = Signature(self._user(user), self._level(level))
        if signature in self._tasks.alone:
            raise InputError(f"user {user} has created level {level} already; create each signature once")
        self._make("create", signature)

    def send(self, sender: int, to: int | Iterable[int], signatures: Pairs) -> None:
        """A handover. To a list it is one transfer on a channel that broadcasts, and otherwise one each."""
        sender = self._user(sender)
        if isinstance(to, Iterable):
            receivers = tuple(dict.fromkeys(map(self._user, to)))
        else:
            receivers = self._only[self._user(to)]
        self._transfer(sender, receivers, self._sendable(sender, signatures), ())

    def exchange(self, a: int, b: int, sent: Pairs, reply: Pairs) -> None:
        """One transfer, both ways: `a` gives `sent` to `b`, who gives `reply` at the same time."""
        a, b = self._user(a), self._user(b)
        from_a, from_b = self._sendable(a, sent), self._sendable(b, reply)
        if from_a:
            self._transfer(a, self._only[b], from_a, from_b)
        else:
            self._transfer(b, self._only[a], from_b, ())

    def verify(self, user: int | None = None, signatures: Pairs | None = None) -> None:
        """A user verifies these signatures, or else all that she has received and not yet verified.

        Without a user, everyone does. She may forward a signature that she never verifies.
        """
        if user is None and signatures is None:
            self._make("verify")
            return
        user = self._user(user)
        if signatures is None:
            signatures = self._tasks.unverified(user)
        self._make("verify_some", user, self._received(user, signatures))

    def next_phase(self) -> None:
        """A further barrier: in lockstep, the moves that follow start when all before them have ended.

        One stands by itself wherever the moves change between creating, transferring and verifying.
        """
        self._make("next_phase")

    def holds(self, user: int, signature: tuple[int, int]) -> bool:
        """Whether a user has created or received this signature."""
        return self._tasks.holds(self._user(user), self._pair(signature))

    def _make(self, move: str, *arguments: Any) -> None:
        """Every move that has passed its checks goes through here."""
        getattr(self._tasks, move)(*arguments)

    def _transfer(self, sender: int, receivers: tuple[int, ...], sent: Bundle, reply: Bundle) -> None:
        if sender in receivers:
            raise InputError(f"user {sender} sends to herself; name another user")
        if not sent:
            raise InputError(f"user {sender} sends no signature; give one, or leave the move out")
        if receivers:
            self._make("transfer", sender, receivers, sent, reply)

    def _user(self, user: Any) -> int:
        try:
            return self._only[user][0]
        except (KeyError, TypeError):
            raise InputError(
                f"there is no user {reprlib.repr(user)}; they are 1 to {len(self._only)}"
            ) from None

    def _level(self, level: Any) -> int:
        if level not in range(1, self._tasks.prolongations + 1):
            raise InputError(
                f"there is no level {reprlib.repr(level)}; they are 1 to {self._tasks.prolongations}"
            )
        return int(level)

    def _pair(self, signature: Any) -> tuple[int, int]:
        try:
            signer, level = signature
        except (TypeError, ValueError):
            raise InputError(
                f"{reprlib.repr(signature)} is not a signature; write a list of pairs, [(signer, level)]"
            ) from None
        return self._user(signer), self._level(level)

    def _received(self, user: int, signatures: Any) -> Bundle:
        listed = signatures if isinstance(signatures, Iterable) else [signatures]
        pairs = dict.fromkeys(map(self._pair, listed))
        for pair in pairs:
            if pair[0] == user or not self._tasks.holds(user, pair):
                reason = "it is her own" if pair[0] == user else "she has not received it"
                raise InputError(f"user {user} cannot verify the signature {pair}: {reason}")
        return tuple(Signature(*pair) for pair in pairs)

    def _sendable(self, user: int, signatures: Any) -> Bundle:
        """The signatures, if she has them all and may send them."""
        is_one = (
            isinstance(signatures, list) and len(signatures) == 1 and isinstance(signatures[0], Signature)
        )
        if is_one and (checked := self._checked.get((user, signatures[0]))):
            return checked
        if not isinstance(signatures, Iterable):
            signatures = [signatures]
        bundles = [self._held(user, self._pair(signature)) for signature in signatures]
        for (signature,) in bundles:
            if signature.signer == user and not self._tasks.is_released(signature):
                self._check_fairness(signature)
        if len(bundles) == 1:
            self._checked[user, bundles[0][0]] = bundles[0]
            return bundles[0]
        return tuple(dict.fromkeys(signature for (signature,) in bundles))

    def _held(self, user: int, signature: tuple[int, int]) -> Bundle:
        if not self._tasks.holds(user, signature):
            missing = "created" if signature[0] == user else "received"
            raise InputError(f"user {user} cannot send the signature {signature}: she has not {missing} it")
        return self._tasks.alone[signature]

    def _check_fairness(self, signature: Signature) -> None:
        user, level = signature
        others = [other for other in self._only if other != user]
        missing = [other for other in others if self._tasks.verified_level(user, other) < level - 1]
        if not missing:
            return
        sufficient = range(level - 1, self._tasks.prolongations + 1)
        remedy = "get it to her and verify() first"
        if all(any(self._tasks.holds(user, (other, each)) for each in sufficient) for other in missing):
            remedy = "she has received it, so verify() first"
        raise InputError(
            f"unfair: user {user} would release her signature {(user, level)} before she has verified level "
            f"{level - 1} from user{'s' * (len(missing) > 1)} {', '.join(map(str, missing))}; {remedy}"
        )
