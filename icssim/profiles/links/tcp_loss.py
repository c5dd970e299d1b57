"""TCP's times under loss, as tables. The constants are Linux's defaults.

A table mixes the runs in which nothing is lost, whose chance is known exactly, with runs that are drawn
on the condition that something is. So a rare loss keeps its share.

Only lost segments are sent again, and the delay counts as travel. What a loss costs:

- A SYN or SYN-ACK: 1 s, and each further one twice the last. Linux since 6.5 retries its first SYNs every
  second, and so recovers sooner from several in a row.
- A whole window, or all its acknowledgements: the timer, which doubles until an acknowledgement comes. The
  window is then 1, and slow start runs up to 0.7 of the old one.
- The same in the message's last window, the first time: a probe, after two round trips or the timer,
  whichever is shorter. For a window of one segment it is the timer.
- Any other segment: a round trip, and for the message's last also the probe's wait. The window falls to 0.7
  of itself, and then grows by one each round trip.
"""

import math
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from icssim.base.arrays import Floats
from icssim.base.errors import InputError
from icssim.profiles.durations import TABLE_SIZE, Tabulated, mixture_table, quantile_table
from icssim.profiles.links.route import PACKET_BYTES, SEGMENT_BYTES, Route, segments

TIMER_MARGIN_MS = 200.0  # TCP_RTO_MIN
_LONGEST_TIMER_MS = 120_000.0  # TCP_RTO_MAX
_SYN_TIMER_MS = 1000.0  # RFC 6298
_WINDOW_KEPT = 0.7  # CUBIC's beta, RFC 9438

MOST_LOSS = 0.5
"""Beyond it, Linux would often give the connection up, which is not modelled."""
_MOST_WINDOWS = 10_000
_MOST_DRAWS, _FEWEST_DRAWS = 2**15, 2**8
_WINDOWS_DRAWN = 2**20  # for one table, which bounds its time
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class LossyConnecting(Tabulated):
    """A round trip and a fixed time, after a timer for each attempt whose SYN or SYN-ACK was lost."""

    route: Route
    fixed_ms: float
    loss: float

    def slice_means(self) -> Floats:
        connecting_ms = quantile_table(self.route.rtt) + self.fixed_ms
        coarse_ms = connecting_ms.reshape(256, -1).mean(axis=1)  # enough, beside seconds of waiting
        success = (1 - self.loss) ** 2
        parts = [(success, connecting_ms)]
        chance, waited_ms, timer_ms = success, 0.0, _SYN_TIMER_MS
        while chance > _NEGLIGIBLE:
            chance *= 1 - success
            waited_ms += timer_ms
            timer_ms = min(2 * timer_ms, _LONGEST_TIMER_MS)
            parts.append((chance, coarse_ms + waited_ms))
        return mixture_table(*parts)


@dataclass(frozen=True)
class LossDelay(Tabulated):
    """What lost segments and acknowledgements add to a message that has nothing before it on the way."""

    route: Route
    size: int
    window: int
    loss: float

    def __post_init__(self) -> None:
        if self._windows > _MOST_WINDOWS:
            most_bytes = int(_MOST_WINDOWS / self._windows * segments(self.size)) * SEGMENT_BYTES
            raise InputError(
                f"at {100 * self.loss:.4g}% loss, TCP is simulated for messages of up to "
                f"{most_bytes:,} bytes, and one has {self.size:,}; send less, or lower the loss"
            )

    @property
    def _windows(self) -> float:
        """Roughly how many windows the message takes. It sets the effort, and enters no result."""
        return segments(self.size) * math.sqrt(self.loss) / (1 - self.loss) ** 2

    def slice_means(self) -> Floats:
        windows = _lossless_windows(segments(self.size), self.window)
        hazard = segments(self.size) * _hazard(self.loss)
        hazard += sum(float(_hazard(self.loss**sent)) for sent in windows[:-1])
        trouble = -math.expm1(-hazard)

        draws = int(np.clip(_WINDOWS_DRAWN / (self._windows + 4), _FEWEST_DRAWS, _MOST_DRAWS))
        generator = np.random.default_rng(0)  # the table belongs to the link, whatever the scenario's seed
        evenly = (np.arange(draws) + 0.5) / draws
        rtt_ms = generator.permutation(quantile_table(self.route.rtt)[(evenly * TABLE_SIZE).astype(int)])
        luck = _hazard(trouble * evenly)

        sender = _Sender(self, rtt_ms, luck, generator)
        stalls_ms = [
            turns * (rtt_ms + self.route.turn_sending_ms) - self.route.sending_ms(sent * PACKET_BYTES)
            for turns, sent in enumerate(accumulate(windows[:-1]), 1)
        ]
        lossless_ms = self.route.wire_ms(self.size) + np.max([np.zeros(draws), *stalls_ms], axis=0)
        added_ms = np.maximum(sender.finish() - lossless_ms, 0)
        return mixture_table((1 - trouble, np.zeros(1)), (trouble, np.sort(added_ms)))


def _hazard(chance: float | Floats) -> Floats:
    """The luck that it takes to escape an event of this chance."""
    return -np.log1p(-np.asarray(chance))  # type: ignore[no-any-return]


def _lossless_windows(left: int, window: int) -> list[int]:
    """The segments in each window of slow start."""
    windows = []
    while left > 0:
        windows.append(min(window, left))
        left -= window
        window *= 2
    return windows


class _Sender:
    """Many runs of one message, window by window. Each array has an entry for each unfinished run.

    A run's `luck` is an exponential draw that each packet uses up a little. The packet at which it runs
    out is lost, which is the same as a draw for each packet, but lets the caller force a first loss.
    """

    def __init__(
        self, message: LossDelay, rtt_ms: Floats, luck: Floats, generator: np.random.Generator
    ) -> None:
        self._route, self._loss, self._generator = message.route, message.loss, generator
        self._segment_ms = message.route.wire_ms(message.size) / segments(message.size)
        runs = len(rtt_ms)
        self._run = np.arange(runs)
        self._rtt_ms, self._luck = rtt_ms, luck
        self._clock_ms = np.zeros(runs)
        self._left = np.full(runs, float(segments(message.size)))
        self._window = np.full(runs, float(message.window))
        self._threshold = np.full(runs, np.inf)  # where slow start ends
        self._timeouts = np.zeros(runs)  # since the last acknowledgement
        self._has_probed = np.zeros(runs, dtype=bool)

    def finish(self) -> Floats:
        """For each run, when the last of its segments that gets through has left."""
        sent_ms = np.zeros(len(self._run))
        while len(self._run):
            sent = np.minimum(np.floor(self._window), self._left)
            lost = self._lose_segments(sent)
            sent_ms[self._run] = self._clock_ms + sent * self._segment_ms
            going_on = np.flatnonzero(self._left - sent + lost)
            self._keep(going_on)
            self._next_window(sent[going_on], lost[going_on])
        return sent_ms

    def _keep(self, runs: NDArray[np.intp]) -> None:
        """Drop all other runs from every array."""
        for name, values in vars(self).items():
            if isinstance(values, np.ndarray) and len(runs) < len(values):
                setattr(self, name, values[runs])

    def _lose_segments(self, sent: Floats) -> Floats:
        """How many of the segments are lost."""
        before_first_loss = np.floor(self._luck / _hazard(self._loss))
        self._luck = self._luck - sent * _hazard(self._loss)
        hit = np.flatnonzero(before_first_loss < sent)
        after_first_loss = (sent[hit] - before_first_loss[hit] - 1).astype(int)
        self._luck[hit] = self._generator.standard_exponential(len(hit))
        lost = np.zeros(len(sent))
        lost[hit] = 1 + self._generator.binomial(after_first_loss, self._loss)
        return lost

    def _hears_nothing(self, arrived: Floats) -> NDArray[np.bool_]:
        """Whether the acknowledgements of all that arrived are lost, or nothing arrived."""
        silent = arrived == 0
        self._luck = self._luck - _hazard(np.where(silent, 0.0, self._loss**arrived))
        hit = np.flatnonzero(self._luck < 0)
        self._luck[hit] = self._generator.standard_exponential(len(hit))
        silent[hit] = True
        return silent  # type: ignore[no-any-return]

    def _next_window(self, sent: Floats, lost: Floats) -> None:
        """Move the clock to the next window's start, and set its size."""
        is_last = sent == self._left
        silent = self._hears_nothing(sent - lost)
        lost_the_last = is_last & (self._generator.random(len(sent)) * sent < lost)
        probes = is_last & ~self._has_probed & silent

        timer_ms = np.minimum((self._rtt_ms + TIMER_MARGIN_MS) * 2**self._timeouts, _LONGEST_TIMER_MS)
        # As in Linux's tcp_schedule_loss_probe. An acknowledgement of a part of the window restarts it.
        probe_ms = np.minimum(
            2 * self._rtt_ms + TIMER_MARGIN_MS * (sent == 1), self._rtt_ms + TIMER_MARGIN_MS
        )
        turn_ms = self._rtt_ms + self._route.turn_sending_ms
        waits_ms = [probe_ms, timer_ms, probe_ms + self._rtt_ms]
        wait_ms = np.select([probes, silent, lost_the_last], waits_ms, turn_ms)
        self._clock_ms += np.maximum(wait_ms, sent * self._segment_ms)

        troubled = silent | (lost > 0)
        reduced = np.maximum(_WINDOW_KEPT * self._window, 2)
        self._threshold = np.where(troubled, reduced, self._threshold)
        grown = np.maximum(np.minimum(2 * self._window, self._threshold), self._window + 1)
        self._window = np.select([silent, troubled], [1.0, reduced], grown)
        self._timeouts = np.where(silent, self._timeouts + ~probes, 0)
        self._has_probed |= probes
        self._left += lost - sent
