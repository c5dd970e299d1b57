"""A scenario with its profiles loaded. It refers to no file, so it can travel to any worker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import permutations
from typing import Any

from icssim.base.errors import InputError
from icssim.base.notes import Note
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.path_units import worded
from icssim.protocols.graph import Graph
from icssim.protocols.quorums import threshold_of
from icssim.protocols.recipes import Recipe
from icssim.protocols.schedules import BUILT_IN, build_schedule
from icssim.protocols.schedules.own import OwnSchedule
from icssim.protocols.schedules.schedule import Schedule
from icssim.protocols.step_graph import build_steps
from icssim.protocols.steps import Step, ToTheChosen
from icssim.scenario.media import Medium
from icssim.scenario.settings import Settings

NO_DEVICE = Device(name="unnamed", states={"default": {}})
"""For steps that state all their times, and name no device."""


@dataclass(frozen=True)
class Party:
    """A user, with her device and its state."""

    name: str
    device: Device
    state: str
    speeds: tuple[tuple[str, float], ...] = ()
    """By operation, how much faster she is than her profile says. The empty name stands for all others."""

    @property
    def called(self) -> str:
        """Her name in a sentence: `wallet`, or `user 3` where she has only a number."""
        return f"user {self.name}" if self.name.isdecimal() else self.name

    def speed_at(self, operation: str) -> float:
        """What the profile's time for this operation is divided by."""
        speeds = dict(self.speeds)
        return speeds.get(operation, speeds.get("", 1.0))


def common_algorithms(parties: Sequence[Party]) -> list[str]:
    """Those with which every party can create and verify."""
    offered = parties[0].device.states[parties[0].state]
    return [name for name in offered if all(party.device.can_sign(party.state, name) for party in parties)]


@dataclass(frozen=True)
class Scenario:
    settings: Settings
    """With `users`, `prolongations` and `algorithm` filled in, and the profiles moved to the fields below."""
    parties: tuple[Party, ...]
    channel: Channel | None
    """For every pair that `links` does not name, with the scenario's loss, timeout and retries."""
    steps: tuple[Step, ...] = ()
    """The user's own, or those of a built-in protocol."""
    notes: tuple[Note, ...] = ()
    own_schedules: tuple[OwnSchedule, ...] = ()
    """The moves of the user's functions: the one that `settings.schedule` names, and a sweep's baseline."""
    links: tuple[Medium, ...] = ()
    aborts: dict[int, float] = field(default_factory=dict)
    """By user, when she falls silent. The earliest comes first."""
    batteries: dict[int, float] = field(default_factory=dict)
    """By user, the capacity in mJ that the scenario gives her, in place of her device's."""
    recipe: Recipe | None = None
    """What makes the steps, where they have parameters."""

    @property
    def arguments(self) -> dict[str, Any]:
        """The values that are set at the paths `steps.NAME`, by name."""
        paths = self.settings.set or {}
        return {path.removeprefix("steps."): paths[path] for path in paths if path.startswith("steps.")}

    @property
    def threshold(self) -> int | None:
        """How many signers a built-in quorum needs."""
        if self.recipe is None or self.recipe.function:
            return None
        return threshold_of(self.arguments.get("threshold"), len(self.parties) - 1)

    @cached_property
    def media(self) -> tuple[Medium, ...]:
        """The general channel, if there is one, and then the entries of `links`."""
        general = (Medium(self.channel, self.channel.name),) if self.channel else ()
        return (*general, *self.links)

    @cached_property
    def _media_by_pair(self) -> dict[tuple[int, int], int]:
        return {
            pair: index for index, medium in enumerate(self.media) for pair in permutations(medium.users, 2)
        }

    def medium_between(self, one: int, other: int) -> int:
        """The index in `media` of the medium over which two users talk."""
        if not self.links:
            return 0
        if self.channel is None and (one, other) not in self._media_by_pair:
            raise InputError(
                f"no link joins {self.parties[one - 1].name} and {self.parties[other - 1].name}, and "
                "nothing is "
                "routed; add one to `links`, or a `channel` for all other pairs"
            )
        return self._media_by_pair.get((one, other), 0)

    def reached_together(self, sender: int, receivers: tuple[int, ...]) -> list[tuple[int, ...]]:
        """The receivers in groups that one transmission reaches: together where their medium broadcasts."""
        groups: dict[tuple[int, int], list[int]] = {}
        for receiver in receivers:
            medium = self.medium_between(sender, receiver)
            apart = 0 if self.media[medium].channel.broadcast else receiver
            groups.setdefault((medium, apart), []).append(receiver)
        return [tuple(group) for group in groups.values()]

    @property
    def broadcasts(self) -> bool:
        """Whether one transmission can reach everyone."""
        everyone = [medium for medium in self.links if len(medium.users) == len(self.parties)]
        media = everyone or self.media
        return (
            len(media) == 1 and len(media[0].users) in (0, len(self.parties)) and media[0].channel.broadcast
        )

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

    @property
    def is_chained(self) -> bool:
        """Whether levels are links of hash chains."""
        return self.settings.prolong_by == "hash-chain"

    def graph(self) -> Graph:
        """The protocol's tasks."""
        settings = self.settings
        if self.schedule is None:
            names = [party.name for party in self.parties]
            return build_steps(self.steps, names, self.reached_together, settings.finish)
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
            broadcast=self.broadcasts,
            chained=self.is_chained,
        )

    @property
    def setting(self) -> str:
        """The group, the algorithm and the channel, in a few words."""
        return ", ".join(self.traits)

    @property
    def traits(self) -> list[str]:
        """The parts of `setting`."""
        settings = self.settings
        count = settings.prolongations
        parts = (
            f"{settings.users} {'parties' if settings.steps else 'users'}",
            self.threshold and f"{self.threshold} of {len(self.parties) - 1} signers",
            count and f"{count} prolongation{'s' * (count > 1)}",
            settings.algorithm,
            self.is_chained and "hash chains",
            " and ".join(dict.fromkeys(medium.channel.name for medium in self.media)),
            settings.order != "round-robin" and settings.order,
            self._timed,
            self._skips_closing and "no closing",
            self.aborts and f"{len(self.aborts)} abort{'s' * (len(self.aborts) > 1)}",
            *self.set_in_words,
        )
        return [part for part in parts if part]

    @property
    def set_in_words(self) -> list[str]:
        """Each path that was set, with its value."""
        return [f"{path} {self.worded(path, value)}" for path, value in (self.settings.set or {}).items()]

    def path_prefix(self, medium: int) -> str:
        """How the paths of a medium begin: `link` for the general channel, or else `links.N`."""
        entry = medium if self.channel else medium + 1
        return f"links.{entry}" if entry else "link"

    def worded(self, path: str, value: object) -> str:
        """A value for a reader, in the unit that it has at this path, which is in its usual spelling."""
        prefix = path.rpartition(".")[0]
        media = [each for index, each in enumerate(self.media) if self.path_prefix(index) == prefix]
        return worded(path, value, {path: [medium.link_type for medium in media]})

    @property
    def _skips_closing(self) -> bool:
        """Only a ring of three or more has a closing lap to leave out."""
        has_lap = self.schedule is not None and self.schedule.is_ring and len(self.parties) > 2
        return has_lap and not self.settings.closing

    @property
    def _timed(self) -> str | None:
        """Steps have no phases, so for them `lockstep` means only that they are served as listed."""
        if self.settings.timing != "lockstep":
            return self.settings.timing
        if self.threshold or any(isinstance(step, ToTheChosen) for step in self.steps):
            return None
        if self.steps:
            return (
                f"no phases, until {self.settings.finish}"
                if self.settings.finish
                else "no phases, served as listed"
            )
        return None

    @property
    def protocol_name(self) -> str:
        """The schedule, the built-in protocol, or the name of the steps."""
        settings = self.settings
        if self.recipe:
            return self.recipe.name
        agreement = settings.protocol and f"{settings.protocol} {settings.event}"
        return settings.schedule or agreement or settings.name or "steps"

    @property
    def title(self) -> str:
        """The protocol and its setting."""
        return f"{self.protocol_name}: {self.setting}"

    def describe(self) -> dict[str, Any]:
        """Every setting that bears on the result, for its record."""
        resolved = {
            "devices": [party.device.name for party in self.parties],
            "states": [party.state for party in self.parties],
            **(_described(self.channel) if self.channel else {}),
            "links": [self._link_record(medium) for medium in self.links] or None,
        }
        record = self.settings.record(resolved)
        if isinstance(self.schedule, OwnSchedule):
            record["schedule_moves"] = self.schedule.digest
        if self.recipe:
            record["protocol"] = self.recipe.name
        if self.threshold:
            record["threshold"] = self.threshold
        return record

    def _link_record(self, medium: Medium) -> dict[str, Any]:
        described = _described(medium.channel)
        described["timeout_ms"] = described.pop("timeout")
        between = [self.parties[user - 1].name for user in medium.users]
        return {"between": between} | {key: value for key, value in described.items() if value is not None}


def _described(channel: Channel) -> dict[str, Any]:
    return {
        "channel": channel.name,
        "loss": channel.loss,
        "timeout": channel.timeout,
        "retries": channel.retries,
    }
