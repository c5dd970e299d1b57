"""What may come before a contract is signed: making keys, and showing each other certificates."""

from itertools import combinations

from icssim.protocols.graph import CREATE, JOIN, KEYGEN, TRANSFER, VERIFY, Graph, Payload, Task

CHALLENGE_BYTES = 32
_Pair = tuple[int, int]


class Priming:
    """The opening tasks of a graph. `ready` holds, for each user, those that her signing waits for."""

    def __init__(self, users: int, *, keygen: bool = False, certificates: int = 0) -> None:
        self.graph = Graph(users)
        self.phase = 0
        self._users = range(1, users + 1)
        self.ready: dict[int, tuple[int, ...]] = dict.fromkeys(self._users, ())
        if keygen:
            self._generate_keys()
        if certificates:
            self._authenticate(certificates)

    def _generate_keys(self) -> None:
        self.phase += 1
        for user in self._users:
            self.ready[user] = (self.graph.add(Task(KEYGEN, user, (), self.phase)),)

    def _authenticate(self, certificates: int) -> None:
        """Every pair swaps certificates and challenges, then signed answers, and verifies both."""
        shown = self._exchange_pairwise(
            ("certificate",) * certificates + (CHALLENGE_BYTES,),
            {(user, peer): self.ready[user] for user in self._users for peer in self._users},
        )
        self.phase += 1
        checks: dict[int, list[int]] = {user: [] for user in self._users}
        answers: dict[_Pair, tuple[int, ...]] = {}
        for (user, peer), arrival in shown.items():
            verify = Task(VERIFY, user, (arrival,), self.phase)
            checks[user] += [self.graph.add(verify) for _ in range(certificates)]
            answers[user, peer] = (self.graph.add(Task(CREATE, user, (arrival,), self.phase)),)
        answered = self._exchange_pairwise(("signature",), answers)
        self.phase += 1
        for (user, _), arrival in answered.items():
            checks[user].append(self.graph.add(Task(VERIFY, user, (arrival,), self.phase)))
        for user in self._users:
            self.ready[user] = (self.graph.add(Task(JOIN, user, tuple(checks[user]), self.phase)),)

    def _exchange_pairwise(self, payload: Payload, inputs: dict[_Pair, tuple[int, ...]]) -> dict[_Pair, int]:
        """A phase of exchanges. Returns the task through which each user hears from each peer."""
        self.phase += 1
        arrivals = {}
        for user, peer in combinations(self._users, 2):
            after = inputs[user, peer] + inputs[peer, user]
            task = Task(TRANSFER, user, after, self.phase, (peer,), payload=payload, reply_payload=payload)
            arrivals[user, peer] = arrivals[peer, user] = self.graph.add(task)
        return dict(sorted(arrivals.items()))
