"""Timing single calls of some microseconds, and the calibration calls that a prediction rests on."""

import os
import statistics
import time
from collections.abc import Sequence
from itertools import cycle

from icssim.realcrypto.contract.chain import LINK_BYTES, ChainTerms
from icssim.realcrypto.contract.signed import STATEMENT_BYTES
from icssim.signers import PrivateKey, PublicKey

_READINGS = 2001
_COARSEST_TICK_NS = 5000


class Stopwatch:
    """Counts this thread's processor time, since in the model a user has a core to herself.

    Where that clock ticks too rarely, as on Windows, it counts elapsed time.
    """

    def __init__(self) -> None:
        self.clock, self.name = time.thread_time_ns, "processor time"
        if not 0 < self._empty_reading_ns() < _COARSEST_TICK_NS:
            self.clock, self.name = time.perf_counter_ns, "elapsed time"
        self.overhead_ns = self._empty_reading_ns()

    def _empty_reading_ns(self) -> float:
        clock, readings = self.clock, []
        for _ in range(_READINGS):
            start = clock()
            readings.append(clock() - start)
        return statistics.median(readings)

    def to_ms(self, reading_ns: int) -> float:
        """A call's time, without that of reading the clock."""
        return max(reading_ns - self.overhead_ns, 0) / 1e6


class Calibrator:
    """Bare sign, verify and hash calls, with keys and messages that no contract ever uses."""

    def __init__(self, keys: Sequence[PrivateKey], stopwatch: Stopwatch) -> None:
        self._signers = cycle([(number, key.sign) for number, key in enumerate(keys)])
        # Each party has her own copy of the others' public keys. As many copies weigh alike on the caches.
        copies = [(number, key.public.to_der()) for _ in keys[1:] for number, key in enumerate(keys)]
        self._verifiers = cycle([(number, PublicKey.from_der(der).verify) for number, der in copies])
        self._newest: dict[int, tuple[bytes, bytes]] = {}
        self._stopwatch = stopwatch
        for _ in keys:
            self.create()

    def create(self) -> float:
        (number, sign), message, clock = (
            next(self._signers),
            os.urandom(STATEMENT_BYTES),
            self._stopwatch.clock,
        )
        start = clock()
        signature = sign(message)
        took = clock() - start
        self._newest[number] = signature, message
        return self._stopwatch.to_ms(took)

    def hash(self, steps: int) -> float:
        """The time of one step, in a walk of this many along a chain."""
        descend, link = ChainTerms(os.urandom(LINK_BYTES)).descend, os.urandom(LINK_BYTES)
        clock = self._stopwatch.clock
        start = clock()
        descend(0, steps + 1, link, steps)
        took = clock() - start
        return self._stopwatch.to_ms(took) / steps

    def verify(self) -> float:
        (number, verify), clock = next(self._verifiers), self._stopwatch.clock
        signature, message = self._newest[number]
        start = clock()
        valid = verify(signature, message)
        took = clock() - start
        if not valid:
            raise RuntimeError("the library refuses a signature that it has just made")
        return self._stopwatch.to_ms(took)
