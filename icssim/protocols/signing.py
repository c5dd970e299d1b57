"""The moves of contract signing. A schedule says which to make; the edges follow from them here."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from icssim.protocols.graph import CREATE, JOIN, KEYGEN, TRANSFER, VERIFY, Graph, Payload, Signature, Task

CHALLENGE_BYTES = 32


class Signing:
    """Builds a graph whose only edges are inputs and the fairness rule."""

    def __init__(self, users: int) -> None:
        self.graph = Graph(users)
        self.users = range(1, users + 1)
        self._phase = 0
        self._primed: dict[int, tuple[int, ...]] = dict.fromkeys(self.users, ())
        self._source: dict[tuple[int, Signature], int] = {}  # the task that gave a user a signature
        self._unverified: dict[int, list[Signature]] = defaultdict(list)
        self._verified: dict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        self._cleared: dict[Signature, int] = {}

    def next_phase(self) -> None:
        self._phase += 1

    def holds(self, user: int, signature: Signature) -> bool:
        return (user, signature) in self._source

    def create(self, signatures: Iterable[Signature]) -> None:
        """A phase in which each signer creates her signature."""
        self.next_phase()
        for signature in signatures:
            user = signature.signer
            task = Task(CREATE, user, self._primed[user], self._phase, (), (signature,))
            self._source[user, signature] = self.graph.add(task)

    def transfer(
        self, sender: int, receiver: int, sent: tuple[Signature, ...], reply: tuple[Signature, ...] = ()
    ) -> None:
        """A handover, or with a reply an exchange, in the current phase."""
        after = [self._may_send(sender, signature) for signature in sent]
        after += [self._may_send(receiver, signature) for signature in reply]
        task = Task(TRANSFER, sender, tuple(dict.fromkeys(after)), self._phase, (receiver,), sent, reply)
        index = self.graph.add(task)
        for user, received in ((receiver, sent), (sender, reply)):
            self._unverified[user] += received
            for signature in received:
                self._source[user, signature] = index

    def verify_received(self) -> None:
        """A phase in which everyone verifies what she has received."""
        self.next_phase()
        for user, received in sorted(self._unverified.items()):
            for signature in received:
                task = Task(VERIFY, user, (self._source[user, signature],), self._phase, (), (signature,))
                self._verified[user, signature.signer].append((signature.level, self.graph.add(task)))
        self._unverified.clear()

    def _may_send(self, user: int, signature: Signature) -> int:
        """The task after which a user has a signature and, if it is her own, may release it."""
        source = self._source[user, signature]
        if signature.signer != user or signature.level == 1:
            return source
        if signature not in self._cleared:
            after = [source]
            for other in self.users:
                if other != user:
                    verified = self._verified[user, other]
                    after.append(verified[bisect_left(verified, (signature.level - 1, 0))][1])
            self._cleared[signature] = self.graph.add(Task(JOIN, user, tuple(after), self._phase))
        return self._cleared[signature]

    def generate_keys(self) -> None:
        self.next_phase()
        for user in self.users:
            self._primed[user] = (self.graph.add(Task(KEYGEN, user, (), self._phase)),)

    def authenticate(self, certificates: int) -> None:
        """Every pair swaps certificates and challenges, then signed answers, and verifies both."""
        shown = self._exchange_pairwise(
            ("certificate",) * certificates + (CHALLENGE_BYTES,),
            {(user, peer): self._primed[user] for user in self.users for peer in self.users},
        )
        self.next_phase()
        checks: dict[int, list[int]] = {user: [] for user in self.users}
        answers: dict[tuple[int, int], tuple[int, ...]] = {}
        for (user, peer), arrival in shown.items():
            verify = Task(VERIFY, user, (arrival,), self._phase)
            checks[user] += [self.graph.add(verify) for _ in range(certificates)]
            answers[user, peer] = (self.graph.add(Task(CREATE, user, (arrival,), self._phase)),)
        answered = self._exchange_pairwise(("signature",), answers)
        self.next_phase()
        for (user, _), arrival in answered.items():
            checks[user].append(self.graph.add(Task(VERIFY, user, (arrival,), self._phase)))
        for user in self.users:
            self._primed[user] = (self.graph.add(Task(JOIN, user, tuple(checks[user]), self._phase)),)

    def _exchange_pairwise(
        self, payload: Payload, inputs: dict[tuple[int, int], tuple[int, ...]]
    ) -> dict[tuple[int, int], int]:
        """A phase of exchanges. Returns the task through which each user hears from each peer."""
        self.next_phase()
        arrivals = {}
        for user, peer in combinations(self.users, 2):
            after = inputs[user, peer] + inputs[peer, user]
            task = Task(TRANSFER, user, after, self._phase, (peer,), payload=payload, reply_payload=payload)
            arrivals[user, peer] = arrivals[peer, user] = self.graph.add(task)
        return dict(sorted(arrivals.items()))
