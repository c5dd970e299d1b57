"""Rules by which a link makes a message's time depend on what came before it.

A rule is a frozen, pure function of its state, the time and the draws, for one replication or for many. An
engine keeps one state for each memory and run, and commits a new one only if the node takes place.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from icssim.base.arrays import NANOSECOND_MS, Numbers, ceil, maximum, where
from icssim.profiles.durations import Duration

State = Sequence[Numbers]

LONG_AGO_MS = -1e18


class Draws(NamedTuple):
    """What a node meets in a run."""

    hold_ms: Numbers
    """For how long it holds its resources."""
    travel_ms: Sequence[Numbers]
    """The stretches that follow, which hold nothing."""
    luck: Sequence[Numbers]
    """Further draws, which only its rule reads."""
    size: Numbers
    """What it sends, as its rule counts that: bytes, or a frame's airtime."""

    def ends(self, start_ms: Numbers) -> tuple[Numbers, Numbers]:
        """When it lets its resources go, and when it ends, if nothing holds it up."""
        held_ms = end_ms = start_ms + self.hold_ms
        for length_ms in self.travel_ms:
            end_ms = end_ms + length_ms
        return held_ms, end_ms


class Rule:
    """A subclass is a frozen dataclass with `initial`, and with `wait` or `length` or both."""

    takes_turns: ClassVar[bool] = False
    """Whether a message has the memory to itself from its first frame to its last, when served first come."""
    is_chained: ClassVar[bool] = True
    """Whether, in a planned order, a node starts no sooner than the one before it with the same memory."""
    draws_once: ClassVar[bool] = False
    """Whether all nodes of a memory meet the same draw."""

    @property
    def initial(self) -> State:
        """The state before the first node."""
        return ()

    def wait(self, state: State, now_ms: Numbers, draws: Draws) -> tuple[Numbers, State]:
        """When a node that is ready may join its queue. Until then it holds nothing."""
        return now_ms, state

    def length(self, state: State, start_ms: Numbers, draws: Draws) -> tuple[Numbers, Numbers, State]:
        """When a node that starts now lets its resources go, and when it ends."""
        return *draws.ends(start_ms), state

    def least_rest_ms(self, size: float) -> float:
        """The least that passes between the end of a node's frames and the next node. Bounds rest on it."""
        return 0.0

    def luck(self, size: float) -> tuple[Duration, ...]:
        """What to draw for `Draws.luck`, all at the same quantile."""
        return ()


@dataclass(frozen=True)
class Clock(Rule):
    """A node lasts until a clock next ticks. What is drawn is the first tick."""

    period_ms: float

    is_chained = False
    draws_once = True

    def length(self, state: State, start_ms: Numbers, draws: Draws) -> tuple[Numbers, Numbers, State]:
        end_ms = start_ms + self.until_tick(start_ms, draws.hold_ms)
        return end_ms, end_ms, state

    def until_tick(self, now_ms: Numbers, first_tick_ms: Numbers) -> Numbers:
        """The wait for the next tick."""
        periods = ceil((now_ms - first_tick_ms - NANOSECOND_MS) / self.period_ms)
        return maximum(periods * self.period_ms + first_tick_ms - now_ms, 0.0)


@dataclass(frozen=True)
class Connection(Rule):
    """The first node connects a pair. The others wait until it has."""

    is_chained = False
    draws_once = True

    @property
    def initial(self) -> State:
        return (math.inf,)

    def length(self, state: State, start_ms: Numbers, draws: Draws) -> tuple[Numbers, Numbers, State]:
        (open_ms,) = state
        open_ms = where(open_ms == math.inf, start_ms + draws.hold_ms, open_ms)
        end_ms = maximum(start_ms, open_ms)
        return end_ms, end_ms, (open_ms,)


@dataclass(frozen=True)
class Places(Rule):
    """Each node takes one of `count` places, which is free again `rest_ms` after the node's frames end."""

    rest_ms: float
    count: int = 1

    @property
    def initial(self) -> State:
        return (0.0,) * self.count

    def wait(self, state: State, now_ms: Numbers, draws: Draws) -> tuple[Numbers, State]:
        return maximum(now_ms, state[0]), state

    def length(self, state: State, start_ms: Numbers, draws: Draws) -> tuple[Numbers, Numbers, State]:
        held_ms, end_ms = draws.ends(start_ms)
        return held_ms, end_ms, (*state[1:], held_ms + self.rest_ms)

    def least_rest_ms(self, size: float) -> float:
        return self.rest_ms


@dataclass(frozen=True)
class Rest(Places):
    """A sender's rest for her duty cycle, after the last frame of a message."""

    takes_turns = True
