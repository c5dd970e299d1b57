"""A scenario with its profiles loaded. It refers to no file, so it can travel to any worker."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.protocols.graph import Graph
from icssim.protocols.schedules import BUILT_IN, build_schedule
from icssim.protocols.schedules.own import OwnSchedule
from icssim.protocols.schedules.schedule import Schedule
from icssim.protocols.steps import Step, build_steps
from icssim.scenario.settings import Settings


@dataclass(frozen=True)
class Party:
    """A user, with her device and its state."""

    name: str
    device: Device
    state: str


def common_algorithms(parties: Sequence[Party]) -> list[str]:
    """Those with which every party can create and verify."""
    offered = parties[0].device.states[parties[0].state]
    return [name for name in offered if all(party.device.can_sign(party.state, name) for party in parties)]


@dataclass(frozen=True)
class Scenario:
    settings: Settings
    """With `users`, `prolongations` and `algorithm` filled in, and the profiles moved to the fields below."""
    parties: tuple[Party, ...]
    channel: Channel
    """With the scenario's loss, timeout and retries."""
    steps: tuple[Step, ...] = ()
    """The user's own, or those of a key agreement."""
    quitter: int | None = None
    """The number of the user who aborts."""
    notes: tuple[str, ...] = ()
    own_schedules: tuple[OwnSchedule, ...] = ()
    """The moves of the user's functions: the one that `settings.schedule` names, and a sweep's baseline."""

    @property
    def schedule(self) -> Schedule | None:
        """What signs the contract, unless the protocol is one of steps."""
        name = self.settings.schedule
        if name is None:
            return None
        for own in self.own_schedules:
            if own.name == name:
                return own
        return BUILT_IN[name]

    def graph(self) -> Graph:
        """The protocol's tasks."""
        settings = self.settings
        if self.schedule is None:
            names = [party.name for party in self.parties]
            return build_steps(self.steps, names, broadcast=self.channel.broadcast)
        assert settings.prolongations is not None
        return build_schedule(
            self.schedule,
            len(self.parties),
            settings.prolongations,
            order=settings.order,
            closing=settings.closing,
            seed=settings.seed,
            keygen=settings.keygen,
            certificates=settings.certificates,
            broadcast=self.channel.broadcast,
        )

    @property
    def setting(self) -> str:
        """The group, the algorithm and the channel, in a few words."""
        settings = self.settings
        count = settings.prolongations
        parts = (
            f"{settings.users} {'parties' if settings.steps else 'users'}",
            count and f"{count} prolongation{'s' * (count > 1)}",
            settings.algorithm,
            self.channel.name,
            settings.order != "round-robin" and settings.order,
            settings.timing != "lockstep" and settings.timing,
            settings.closing and "closing",
        )
        return ", ".join(part for part in parts if part)

    @property
    def title(self) -> str:
        settings = self.settings
        agreement = settings.protocol and f"{settings.protocol} {settings.event}"
        return f"{settings.schedule or agreement or settings.name or 'steps'}: {self.setting}"

    def describe(self) -> dict[str, Any]:
        """Every setting that bears on the result, for its record."""
        resolved = {
            "devices": [party.device.name for party in self.parties],
            "states": [party.state for party in self.parties],
            "channel": self.channel.name,
            "loss": self.channel.loss,
            "timeout": self.channel.timeout,
            "retries": self.channel.retries,
        }
        record = self.settings.record(resolved)
        if isinstance(self.schedule, OwnSchedule):
            record["schedule_moves"] = self.schedule.digest
        return record
