"""A simulated scenario, from which `run`, `sweep` and `plan` each take the figures that they need."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from icssim.analysis.statistics import Times
from icssim.analysis.usage import (
    ENERGY_PARTS,
    Usage,
    total_of_known,
    usage_until_stopped,
    usage_when_finished,
)
from icssim.engines.simpy_engine import Execution
from icssim.engines.simulate import build_workload, executions, simulate
from icssim.protocols.graph import contract_levels
from icssim.protocols.orders import DRAWN_ORDERS
from icssim.scenario import Party, Scenario
from icssim.workload.workload import Durations, Workload

_MOST_REPLAYS, _TASKS_REPLAYED = 100, 20_000


class Outcome:
    """Each figure is computed when it is first asked for."""

    def __init__(self, scenario: Scenario, workload: Workload | None = None) -> None:
        self.scenario, self.settings = scenario, scenario.settings
        self.workload = workload or build_workload(scenario)

    @cached_property
    def times(self) -> Times:
        return Times(simulate(self.scenario, self.workload), exact=not self.workload.is_random)

    @cached_property
    def first_replication(self) -> tuple[Durations, Execution]:
        return next(executions(self.scenario, self.workload, 0, 1))

    @cached_property
    def stopped(self) -> Execution | None:
        """The first replication, if it was aborted or none finished. Figures per user then describe it."""
        first_failed = math.isinf(self.times.values[0])
        if first_failed and (self.scenario.quitter or not self.times.completed):
            return self.first_replication[1]
        return None

    @cached_property
    def usage(self) -> Usage:
        if self.stopped:
            return self._usage_of([self.stopped])
        usage = usage_when_finished(self.workload, self.settings.seed, self.times.values)
        if not self.scenario.channel.shared:
            usage.count_radios_once(self.workload, self._some_executions(finished=True))
        return usage

    def _usage_of(self, unfinished: list[Execution]) -> Usage:
        usage = usage_until_stopped(self.workload, unfinished)
        usage.count_radios_once(self.workload, unfinished)
        return usage

    def _some_executions(self, *, finished: bool) -> list[Execution]:
        """The first few replications of a kind, replayed in SimPy for what their times alone do not tell."""
        most = min(max(_TASKS_REPLAYED // len(self.workload.costs), 1), _MOST_REPLAYS)
        indices = np.flatnonzero(np.isfinite(self.times.values) == finished)[:most].tolist()
        return [next(executions(self.scenario, self.workload, index, index + 1))[1] for index in indices]

    @cached_property
    def _usage_when_failed(self) -> Usage:
        return self._usage_of(self._some_executions(finished=False))

    def levels(self, execution: Execution | None) -> list[int]:
        """Everyone's contract level after an execution, or with None, after a run that finishes."""
        graph = self.workload.graph
        done = [graph.tasks[index] for index in execution.succeeded] if execution else graph.tasks
        return contract_levels(graph.users, done)

    @cached_property
    def final_levels(self) -> list[int]:
        """Empty unless the protocol signs a contract."""
        return self.levels(self.stopped) if self.settings.schedule else []

    @cached_property
    def counts(self) -> dict[str, Any]:
        """What the whole protocol takes, without repeats of lost frames."""
        sizes = [cost.payload_bytes for cost in self.workload.costs]
        return self.workload.graph.counts() | {
            "frames": sum(cost.frames for cost in self.workload.costs),
            "bytes": None if None in sizes else sum(size or 0 for size in sizes),
        }

    def _has_power(self, party: Party) -> bool:
        power = party.device.power
        if (power.busy, power.idle, power.radio) != (None, None, None):
            return True
        return any(entry.timing.power is not None for entry in party.device.entries())

    @cached_property
    def energy(self) -> list[dict[str, Any]]:
        """For each user, the total of the known parts, the parts, and the signings that a charge lasts."""
        rows = []
        for user, party in enumerate(self.scenario.parties, 1):
            parts = dict.fromkeys(ENERGY_PARTS)
            if self._has_power(party):
                parts = self.usage.energy_mj(user, party.device.power)
            total = total_of_known(parts.values())
            signings = self._signings_per_charge(user, party, total)
            rows.append({"energy_mj": total, **parts, "signings_per_charge": signings})
        return rows

    def _signings_per_charge(self, user: int, party: Party, finished_mj: float | None) -> float | None:
        """Failed runs drain the battery too, and a timeout can make one dearer than a signing."""
        capacity, completed = self.settings.battery or party.device.battery, self.times.completed
        if not capacity or not finished_mj:
            return None
        if self.stopped:
            return None if completed else 0.0
        failed = self._usage_when_failed.energy_mj(user, party.device.power) if completed < 1 else {}
        attempt_mj = completed * finished_mj + (1 - completed) * (total_of_known(failed.values()) or 0)
        return completed * capacity / attempt_mj

    @property
    def total_energy_mj(self) -> float | None:
        totals = [row["energy_mj"] for row in self.energy]
        return None if None in totals else sum(totals)

    @property
    def notes(self) -> list[str]:
        """What was filled in or assumed."""
        notes = [*self.scenario.notes, *self.workload.notes, *self._energy_notes()]
        goal = self.settings.prolongations or 0
        short = [str(user) for user, level in enumerate(self.final_levels, 1) if level < goal]
        if short and not self.stopped:
            who = f"user {short[0]} is" if len(short) == 1 else f"users {', '.join(short)} are"
            notes.insert(
                0, f"The ring stops while {who} a level short of the contract; --closing mends that."
            )
        if self.settings.order in DRAWN_ORDERS:
            notes.append(
                "The order is drawn once from the seed; other seeds can give times beyond these intervals."
            )
        if 0 < self.times.completed < 1 and not self.stopped:
            notes.append("Figures per user are means over the replications that finished.")
        if self.stopped and self.workload.is_random:
            notes.append("Figures per user are those of the first replication, up to where it stopped.")
        return list(dict.fromkeys(notes))

    def _energy_notes(self) -> list[str]:
        notes: list[str] = []
        without: dict[str, None] = {}
        for party, row in zip(self.scenario.parties, self.energy, strict=True):
            name, power = party.device.name, party.device.power
            missing = [part for part in ("computing", "radio", "idle") if row[f"{part}_mj"] is None]
            if row["energy_mj"] is None:
                without[name] = None
            elif missing:
                notes.append(
                    f"The energy of {name} is a floor: its {' and '.join(missing)} power is unknown."
                )
            if power.provenance == "assumed":
                notes.append(f"The power of {name} is assumed ({power.source or 'no source given'}).")
        if without:
            notes.append(f"Energy is unknown for {', '.join(without)}: no power figures are given.")
        return notes
