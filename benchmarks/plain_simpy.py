"""The baseline: the four schedules as anyone would write them in SimPy, with lognormal durations.

There is a process per user and phase, and a process and a resource request per transfer. Nothing here
comes from icssim.
"""

import math
import random

import simpy


def lognormal(mean, sd):
    variance = math.log(1 + (sd / mean) ** 2)
    return math.log(mean) - variance / 2, math.sqrt(variance)


class Model:
    """`create`, `verify` and `rtt` are each a mean and a standard deviation."""

    def __init__(self, schedule, users, prolongations, create, verify, rtt, loss=0.0, timeout=0.0, seed=1):
        self.schedule, self.n, self.g = schedule, users, prolongations
        self.create, self.verify, self.rtt = lognormal(*create), lognormal(*verify), lognormal(*rtt)
        self.loss, self.timeout = loss, timeout
        self.random = random.Random(seed)

    def run(self):
        self.env = simpy.Environment()
        self.channel = simpy.Resource(self.env, capacity=1)
        plans = {"parallelized": self.parallelized, "semi-sequential": self.semi_sequential}
        self.env.process(plans.get(self.schedule, self.ring)())
        self.env.run()
        return self.env.now

    def compute(self, duration, count):
        for _ in range(count):
            yield self.env.timeout(self.random.lognormvariate(*duration))

    def transfer(self):
        with self.channel.request() as request:
            yield request
            while self.loss and self.random.random() < self.loss:
                yield self.env.timeout(self.timeout)
            yield self.env.timeout(self.random.lognormvariate(*self.rtt))

    def computing(self, duration, counts):
        return self.env.all_of([self.env.process(self.compute(duration, count)) for count in counts])

    def transfers(self, count):
        return self.env.all_of([self.env.process(self.transfer()) for _ in range(count)])

    def parallelized(self):
        n = self.n
        for _ in range(self.g):
            yield self.computing(self.create, [1] * n)
            yield self.transfers(n * (n - 1) // 2)
            yield self.computing(self.verify, [n - 1] * n)

    def semi_sequential(self):
        n, created = self.n, 0
        signatures = self.g * (n - 1) + 1
        for j in range(1, self.g + 1):
            middle, listeners = (n - 1, 1) if j == 1 else (n - 2, 2)
            if created <= j * (n - 1):
                yield self.computing(self.create, [1] * min(n, signatures - created))
                created += n
            yield self.transfers(middle * (middle - 1) // 2 + middle * listeners)
            yield self.computing(self.verify, [middle - 1] * middle + [middle] * listeners)
            yield self.transfers(n - 1)
            yield self.computing(self.verify, [1] * (n - 1))

    def ring(self):
        n, sent = self.n, 0
        for j in range(1, self.g + 1):
            signers = n - 1 if j > 1 and "semi" in self.schedule else n
            yield self.computing(self.create, [1] * signers)
            for _ in range(signers):
                sent += 1
                yield self.transfers(1)
                yield self.computing(self.verify, [min(sent, n - 1)])


class BleModel(Model):
    """An exchange waits for its pair's connection event, and then both directions take the air.

    As in lockstep, exchanges have the air in their listed order, and not as their events come.
    """

    def __init__(self, *arguments, interval, air_ms):
        super().__init__(*arguments)
        self.interval, self.air_ms = interval, air_ms

    def run(self):
        self.first_events = [self.random.uniform(0, self.interval) for _ in range(self.n * (self.n - 1) // 2)]
        return super().run()

    def exchange(self, first_event, listed_before):
        yield self.env.timeout((first_event - self.env.now) % self.interval)
        yield listed_before
        for _ in range(2):
            with self.channel.request() as request:
                yield request
                yield self.env.timeout(self.air_ms)

    def transfers(self, count):
        last = self.env.timeout(0)
        for first_event in self.first_events:
            last = self.env.process(self.exchange(first_event, last))
        return last


class TcpModel(Model):
    """Messages of one segment on open connections, with an uplink for each sender.

    A lost segment is sent again after a probe timeout, and then after a timer that doubles.
    """

    def __init__(self, *arguments, round_trip, wire_ms, loss):
        super().__init__(*arguments, loss=loss)
        self.round_trip, self.wire_ms = round_trip, wire_ms

    def message(self, uplink):
        with uplink.request() as request:
            yield request
            yield self.env.timeout(self.wire_ms)
        wait = timer = self.round_trip + 200
        while self.random.random() < self.loss:
            yield self.env.timeout(wait)
            wait, timer = timer, 2 * timer
        yield self.env.timeout(self.round_trip / 2)

    def transfers(self, count):
        uplinks = [simpy.Resource(self.env, capacity=1) for _ in range(self.n)]
        return self.env.all_of(
            [self.env.process(self.message(uplink)) for uplink in uplinks for _ in range(self.n - 1)]
        )
