"""What single moves cost on average, whatever the schedule. Each is read off its own nodes."""

from functools import cache
from typing import NamedTuple

from icssim.base.errors import InputError
from icssim.profiles.links.rules import Connection
from icssim.protocols.graph import CREATE, HASH, HASH_ALGORITHM, TRANSFER, VERIFY, Graph, Signature, Task
from icssim.scenario import Scenario
from icssim.workload.compiler import compile_graph
from icssim.workload.work import Work


class Fare(NamedTuple):
    """A message waits, holds a medium, and travels. Only a pair's first has to connect."""

    medium: str | None
    """None where nothing queues."""
    connect_ms: float
    wait_ms: float
    hold_ms: float
    travel_ms: float
    swaps: bool
    """Whether a reply saves time by sharing the transfer, as on a shared channel of round trips."""


class Prices:
    """With hash chains, these are the prices of the levels after the first."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        users = range(1, len(scenario.parties) + 1)
        if scenario.is_chained:
            self.create_ms = dict.fromkeys(users, 0.0)
            self.verify_ms = {user: self._ms(Task(HASH, user, algorithm=HASH_ALGORITHM)) for user in users}
        else:
            self.create_ms = {user: self._ms(Task(CREATE, user)) for user in users}
            self.verify_ms = {user: self._ms(Task(VERIFY, user)) for user in users}
        self.fare = cache(self._fare)

    def _works(self, *tasks: Task) -> list[Work]:
        return compile_graph(self._scenario, Graph(len(self._scenario.parties), list(tasks))).works

    def _ms(self, operation: Task) -> float:
        """The lower of a device's first and later calls, which differ on a cold start."""
        return min(_first_legs_ms([work]) for work in self._works(operation, operation))

    def _fare(self, sender: int, receiver: int, signatures: int) -> Fare | None:
        """Of a message with so many signatures, or None if no link can carry it."""
        task = Task(TRANSFER, sender, receivers=(receiver,), signatures=(Signature(sender, 1),) * signatures)
        try:
            works = self._works(task._replace(full_signatures=(0, 0) if self._scenario.is_chained else None))
        except InputError:
            return None
        channel = self._scenario.media[self._scenario.medium_between(sender, receiver)].channel
        sending = [work for work in works if work.purpose.activity == "sending"]
        waiting = [work for work in works if work.purpose.activity == "waiting"]
        connect_ms = _first_legs_ms([work for work in waiting if isinstance(work.rule, Connection)])
        return Fare(
            medium=next(iter(sending[0].resources), None),
            connect_ms=connect_ms,
            wait_ms=_first_legs_ms(waiting) - connect_ms,
            hold_ms=_first_legs_ms(sending),
            travel_ms=sum(leg.mean_ms for leg in sending[-1].legs[1:]),
            swaps=channel.link is None and channel.shared is True and not channel.broadcast,
        )


def _first_legs_ms(works: list[Work]) -> float:
    return sum(leg.mean_ms for work in works for leg in work.legs[:1])
