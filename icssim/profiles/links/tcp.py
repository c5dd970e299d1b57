"""What TCP remembers of one direction: its window, the burst in progress, and the newest arrival.

The rules, for checking a result by hand. Bursts and timers go by the mean round trip.

- `B` bytes take `max(1, ceil(B / 1448))` segments, which no other message shares. They hold the uplink for
  `wire(B) = 8 (B + 52 ceil(B / 1448)) / rate`.
- A pair's earliest message, from either side, waits `rtt + 8 * 172 / rate` to connect. In a planned order,
  that is the message that is ready first on mean times.
- A message that starts within a round trip after the last one left joins its burst. A burst ends once it is
  a round trip old and is not waiting for its window.
- In a burst that began at `t0` with a window of `W`, `W (2^k - 1)` segments have gone after `k` turns of
  `rtt + 8 * 1552 / rate`. For each `k` that leaves some over, a message's last byte leaves no sooner than
  `t0 + k * turn + wire(the bytes left over)`. Behind a message that waited, it leaves its own `wire` later.
- A message arrives `rtt / 2` after its last byte left, and never before an earlier one.
- After a burst of `n` segments the window is `max(W, min(W + n, 2n))`. What a loss does to the next message
  counts only on average: the window stays below `1.22 / sqrt(loss)`, unless the initial one is larger.
- The window halves for each whole timer of `rtt + 200 ms` since the last byte left, down to the initial one.
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from icssim.base.arrays import NANOSECOND_MS, Numbers, anywhere, ceil, floor, maximum, minimum, where
from icssim.profiles.durations import TABLE_SIZE, Duration, Uniform, quantile_table
from icssim.profiles.links.route import PACKET_BYTES, SEGMENT_BYTES, Route, segments
from icssim.profiles.links.rules import LONG_AGO_MS, Draws, Rule, State
from icssim.profiles.links.tcp_loss import TIMER_MARGIN_MS, LossDelay

_MATHIS = 1.22  # over the root of the loss, the window that TCP keeps up on average


@dataclass(frozen=True)
class Window(Rule):
    """Slow start over bursts: messages that follow each other so closely that they share their windows."""

    route: Route
    initial_window: int
    loss: float

    @property
    def initial(self) -> State:
        """A burst's start, window and segments; and when its newest message left, and arrived.

        The last says whether that message had to wait for the window.
        """
        return LONG_AGO_MS, float(self.initial_window), 0.0, LONG_AGO_MS, 0.0, 0.0

    def length(self, state: State, start_ms: Numbers, draws: Draws) -> tuple[Numbers, Numbers, State]:
        *_, last_left_ms, last_arrival_ms, was_stalled = state
        began_ms, window, before = self._burst(state, start_ms)
        total = before + maximum(ceil(draws.size / SEGMENT_BYTES), 1.0)
        half_trip_ms, *delays_ms = draws.travel_ms
        held_ms = left_ms = start_ms + draws.hold_ms

        is_stalled: Numbers = 0.0
        if anywhere(total > window):
            turn_ms = 2 * half_trip_ms + self.route.turn_sending_ms
            behind_ms = where(was_stalled * before > 0, last_left_ms, LONG_AGO_MS)
            resumed_ms = maximum(self._resumed_ms(began_ms, window, before, total, turn_ms), behind_ms)
            left_ms = maximum(left_ms, resumed_ms + draws.hold_ms)
            is_stalled = 1.0 * (left_ms > held_ms + NANOSECOND_MS)

        if draws.luck:
            left_ms = left_ms + self._loss_delay_ms(draws, window)
        arrival_ms = left_ms + half_trip_ms
        for delay_ms in delays_ms:
            arrival_ms = arrival_ms + delay_ms
        arrival_ms = maximum(arrival_ms, last_arrival_ms)
        return held_ms, arrival_ms, (began_ms, window, total, left_ms, arrival_ms, is_stalled)

    def _burst(self, state: State, start_ms: Numbers) -> tuple[Numbers, Numbers, Numbers]:
        """The start and the window of the burst that a message joins or opens, and its segments so far."""
        began_ms, window, sent, left_ms, _, was_stalled = state
        round_trip_ago_ms = start_ms - (self._rtt_ms - NANOSECOND_MS)
        # A trickle that never waits for its window must not save up turns for a later, large message.
        goes_on = (left_ms > round_trip_ago_ms) & ((began_ms > round_trip_ago_ms) | (was_stalled > 0))

        # Each acknowledged segment adds one, but a window that is not used does not grow.
        grown = maximum(window, minimum(window + sent, 2 * sent))
        if anywhere(grown > self.initial_window):
            timers = ceil((start_ms - left_ms - NANOSECOND_MS) / (self._rtt_ms + TIMER_MARGIN_MS))
            kept = floor(minimum(grown, self._largest_window) * 0.5 ** maximum(timers - 1, 0.0))
            window = where(goes_on, window, maximum(kept, float(self.initial_window)))
        if not anywhere(goes_on):
            return start_ms, window, 0.0
        return where(goes_on, began_ms, start_ms), window, sent * goes_on

    def _resumed_ms(
        self, began_ms: Numbers, window: Numbers, before: Numbers, total: Numbers, turn_ms: Numbers
    ) -> Numbers:
        """The start from which a message, sent without a stop, would end as late as slow start makes it."""
        resumed_ms, turns, allowed = LONG_AGO_MS, 1, window
        while anywhere(exceeds := total > allowed):
            sent_early_ms = maximum(allowed - before, 0.0) * self.route.sending_ms(PACKET_BYTES)
            opened_ms = began_ms + turns * turn_ms - sent_early_ms
            resumed_ms = where(exceeds, maximum(resumed_ms, opened_ms), resumed_ms)
            turns, allowed = turns + 1, 2 * allowed + window
        return resumed_ms

    @cached_property
    def _rtt_ms(self) -> float:
        return self.route.rtt.mean

    @cached_property
    def _largest_window(self) -> float:
        """That a connection remembers. Loss keeps it down."""
        return max(_MATHIS / math.sqrt(self.loss), self.initial_window) if self.loss else math.inf

    def luck(self, size: float) -> tuple[Duration, ...]:
        """What loss adds under the initial window; and where the window matters, that draw's quantile."""
        if not self.loss:
            return ()
        first = _loss_delay(self.route, int(size), self.initial_window, self.loss)
        can_double = self._largest_window >= 2 * self.initial_window
        return (first, Uniform(1.0)) if can_double and segments(int(size)) > self.initial_window else (first,)

    def _loss_delay_ms(self, draws: Draws, window: Numbers) -> Numbers:
        """The same quantile of the table for this window. Windows share tables, by their doublings."""
        delay_ms, *quantile = draws.luck
        if not quantile or not anywhere(window >= 2 * self.initial_window):
            return delay_ms
        is_one_run = not any(isinstance(each, np.ndarray) for each in (delay_ms, window))
        delays_ms, shares, sizes, windows = np.broadcast_arrays(
            *np.atleast_1d(delay_ms, quantile[0], draws.size, window)
        )
        delays_ms, slices = delays_ms.copy(), (shares * TABLE_SIZE).astype(int)
        doublings = np.log2(windows / self.initial_window).astype(int)
        for size in np.unique(sizes).astype(int).tolist():
            first = quantile_table(_loss_delay(self.route, size, self.initial_window, self.loss))
            for doubled in np.unique(doublings[doublings > 0]).tolist():
                table = quantile_table(
                    _loss_delay(self.route, size, self.initial_window << doubled, self.loss)
                )
                runs = (sizes == size) & (doublings == doubled)
                delays_ms[runs] += table[slices[runs]] - first[slices[runs]]
        return delays_ms.item() if is_one_run else delays_ms


@lru_cache(maxsize=4096)  # one object keeps its mean
def _loss_delay(route: Route, size: int, window: int, loss: float) -> Duration:
    # Windows far beyond the message behave alike, and so share a table.
    return LossDelay(route, size, min(window, 2 * segments(size)), loss)
