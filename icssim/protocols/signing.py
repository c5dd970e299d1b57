"""The moves of contract signing. A schedule says which to make; the edges follow from them here."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable

from icssim.protocols.graph import CREATE, JOIN, TRANSFER, VERIFY, Graph, Signature, Task
from icssim.protocols.priming import Priming

Bundle = tuple[Signature, ...]
After = tuple[int, ...]


class Signing:
    """Builds a graph whose only edges are inputs and the fairness rule."""

    def __init__(self, users: int, prolongations: int, priming: Priming | None = None) -> None:
        priming = priming or Priming(users)
        self.users = range(1, users + 1)
        self.prolongations = prolongations
        self.graph: Graph = priming.graph
        self._primed = priming.ready
        self._phase = priming.phase
        self._kind_of_phase: str | None = JOIN  # no move has this kind, so the first one opens a phase
        # Many tasks name one signature, receiver or input, and share the tuple that does so.
        self._alone: dict[Signature, Bundle] = {}
        self._receiver = {user: (user,) for user in self.users}
        self._source: dict[int, dict[Signature, After]] = {user: {} for user in self.users}
        self._unverified: dict[int, list[Signature]] = {user: [] for user in self.users}
        # For a user and a signer: the rising levels that she has verified, and the tasks that did.
        self._levels: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._checks: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._cleared: dict[Signature, After] = {}

    def holds(self, user: int, signature: Signature) -> bool:
        """Whether a user has created or received this signature."""
        return signature in self._source[user]

    def next_phase(self) -> None:
        """In lockstep, the moves that follow start when all before them have ended."""
        self._phase += 1
        self._kind_of_phase = None

    def create(self, user: int, level: int) -> None:
        """She signs this level."""
        self._enter(CREATE)
        signature = Signature(user, level)
        self._alone[signature] = (signature,)
        task = Task(CREATE, user, self._primed[user], self._phase, (), self._alone[signature])
        self._source[user][signature] = (self.graph.add(task),)

    def send(self, sender: int, to: int, signatures: Iterable[Signature]) -> None:
        """A handover."""
        self._transfer(sender, to, self._bundle(signatures), ())

    def exchange(self, a: int, b: int, sent: Iterable[Signature], reply: Iterable[Signature]) -> None:
        """One transfer, both ways."""
        self._transfer(a, b, self._bundle(sent), self._bundle(reply))

    def verify(self) -> None:
        """Everyone verifies what she has received and not yet verified."""
        self._enter(VERIFY)
        for user, received in self._unverified.items():
            source = self._source[user]
            for signature in received:
                task = Task(VERIFY, user, source[signature], self._phase, (), self._alone[signature])
                self._levels[user, signature.signer].append(signature.level)
                self._checks[user, signature.signer].append(self.graph.add(task))
            received.clear()

    def _enter(self, kind: str) -> None:
        if self._kind_of_phase not in (kind, None):
            self._phase += 1
        self._kind_of_phase = kind

    def _bundle(self, signatures: Iterable[Signature]) -> Bundle:
        bundle = tuple(self._alone[signature][0] for signature in signatures)
        return self._alone[bundle[0]] if len(bundle) == 1 else bundle

    def _transfer(self, sender: int, receiver: int, sent: Bundle, reply: Bundle) -> None:
        self._enter(TRANSFER)
        after = [self._may_send(sender, signature)[0] for signature in sent]
        after += [self._may_send(receiver, signature)[0] for signature in reply]
        inputs = tuple(dict.fromkeys(after))
        task = Task(TRANSFER, sender, inputs, self._phase, self._receiver[receiver], sent, reply)
        arrival = (self.graph.add(task),)
        for user, received in ((receiver, sent), (sender, reply)):
            self._unverified[user] += received
            for signature in received:
                self._source[user][signature] = arrival

    def _may_send(self, user: int, signature: Signature) -> After:
        """The task after which a user has a signature and, if it is her own, may release it."""
        source = self._source[user][signature]
        if signature.signer != user or signature.level == 1:
            return source
        if signature not in self._cleared:
            after = list(source)
            for other in self.users:
                if other != user:
                    earliest = bisect_left(self._levels[user, other], signature.level - 1)
                    after.append(self._checks[user, other][earliest])
            self._cleared[signature] = (self.graph.add(Task(JOIN, user, tuple(after), self._phase)),)
        return self._cleared[signature]
