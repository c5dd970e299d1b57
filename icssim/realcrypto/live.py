"""Signing a real contract between processes, against a prediction made beforehand."""

import math
import os
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

from icssim.base.display import tables_html
from icssim.base.documents import Document, Milliseconds, Model
from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.base.units import MS_PER_HOUR, format_ms
from icssim.base.version import __version__
from icssim.engines.simulate import build_workload, silence_of, simulate
from icssim.protocols.fairness import advantage
from icssim.realcrypto.certificates import Authority
from icssim.realcrypto.conductor import Conductor
from icssim.realcrypto.contract import from_unix_ms, iso_date
from icssim.realcrypto.folder import DealFolder
from icssim.realcrypto.group import Group, HaltError
from icssim.realcrypto.machine import UNMEASURED, machine_scenario
from icssim.realcrypto.readers import hash_contract
from icssim.realcrypto.rehearsal import rehearse
from icssim.scenario import Scenario
from icssim.signers import is_weak, require_available

MAX_USERS, MAX_PROLONGATIONS, MAX_RTT_MS, MAX_YEARS = 20, 1000, 60_000, 100
_DEFAULT_PROLONGATIONS, _DEFAULT_RISK = 10, "4 h"
_REPLICATIONS = 200
_DESCRIBED = (
    "schedule",
    "users",
    "prolongations",
    "algorithm",
    "order",
    "timing",
    "closing",
    "abort",
    "seed",
)


class _Link(Model):
    rtt: Milliseconds


@dataclass(frozen=True)
class Holding:
    """What a party ended with. All but `user` is None if she died before she could save it."""

    user: int
    contract_level: int | None = None
    holds_until: str | None = None
    sign_calls: int | None = None
    verify_calls: int | None = None
    file: str | None = None


@dataclass(frozen=True)
class LiveRun:
    predicted_ms: float
    """For a run that nobody leaves."""
    measured_ms: float
    """Until the last task ended, even if the contract was not completed."""
    completed: bool
    failure: str | None
    """Why the run was halted: a party died or refused. An abort that was asked for is no failure."""
    advantage: int | None
    per_user: tuple[Holding, ...]
    authority: str
    rehearsal: dict[str, float]
    """The mean times that the prediction rests on."""
    scenario: dict[str, Any]
    notes: tuple[str, ...]

    def _repr_html_(self) -> str:
        figures = {
            key: getattr(self, key) for key in ("predicted_ms", "measured_ms", "completed", "advantage")
        }
        return tables_html([figures], self.per_user, heading=self.failure or "", notes=self.notes)

    @property
    def error(self) -> float | None:
        """By what share the prediction was too long."""
        return self.predicted_ms / self.measured_ms - 1 if self.completed else None

    def to_dict(self) -> dict[str, Any]:
        lists = {"per_user": [asdict(holding) for holding in self.per_user], "notes": list(self.notes)}
        return asdict(self) | lists | {"error": self.error, "version": __version__}


def live(
    contract: PathLike,
    output: PathLike,
    *,
    rtt: str | float = "20 ms",
    schedule: str = "parallelized",
    users: int = 3,
    prolongations: int | None = None,
    validity: str | float | None = None,
    risk: str | float | None = None,
    algorithm: str = "ecdsa-256",
    order: str = "round-robin",
    timing: str = "lockstep",
    seed: int | None = None,
    abort: str | None = None,
    on_prediction: Callable[[float], None] | None = None,
) -> LiveRun:
    """Sign the file `contract` with a process per party, and save each party's copy in the folder `output`.

    The schedule's keys are those of `run`, by default with 10 levels of 4 h, and the closing lap is always
    made. `on_prediction` is given the predicted ms just before the signing starts. However the run
    ends, no process outlives it. An earlier deal in the folder moves, whole, to a subfolder.
    """
    contract_sha256, algorithm = hash_contract(contract), require_available(algorithm)
    rtt_ms = Document({"rtt": rtt}).parse(_Link).rtt
    keys: dict[str, Any] = {"schedule": schedule, "users": users, "algorithm": algorithm, "order": order}
    keys |= {"timing": timing, "seed": seed, "closing": True, "replications": _REPLICATIONS}
    if prolongations is None and validity is None:
        prolongations = _DEFAULT_PROLONGATIONS
    length: dict[str, Any] = {"prolongations": prolongations, "validity": validity}
    length["risk"] = _DEFAULT_RISK if risk is None else risk
    asked = machine_scenario(UNMEASURED, UNMEASURED, [rtt_ms], abort=abort, **keys, **length)
    spans_ms = _level_spans_ms(asked, rtt_ms)
    folder = DealFolder(Path(output), len(asked.parties), Path(contract))
    authority = Authority(datetime.now(UTC) + timedelta(milliseconds=spans_ms[-1]))

    failure = None
    with folder.all_or_nothing():
        with Group(len(folder.contracts)) as group:
            group.start(algorithm, authority)
            measured = rehearse(group, keys, len(spans_ms), rtt_ms)
            transfers_ms = [rtt_ms + overhead for overhead in measured.transfer_overhead_ms]
            scenario = machine_scenario(
                measured.create_ms, measured.verify_ms, transfers_ms, **keys, **length
            )
            workload = build_workload(scenario)
            predicted_ms = float(simulate(scenario, workload).mean())
            conductor = Conductor(group, workload, rtt_ms, silence_of(asked))
            start_unix_ms = 1000 * math.ceil(time.time())
            expiries = [start_unix_ms + span for span in spans_ms]
            folder.begin(authority.certificate)
            try:
                group.agree(contract_sha256, expiries, folder.contracts)
                if on_prediction:
                    on_prediction(predicted_ms)
                conductor.run()
            except HaltError as halt:
                failure = str(halt)
        if errors := [said["error"] for said in group.conclusions.values() if "error" in said]:
            folder.discard()
            raise InputError(errors[0])

    holdings = tuple(_holding(group, user, path, expiries) for user, path in enumerate(folder.contracts, 1))
    if failure is None and (missing := [each.user for each in holdings if each.file is None]):
        failure = f"user {missing[0]} has died before she could save her contract"
    levels = [each.contract_level for each in holdings if each.contract_level is not None]
    completed = conductor.completed and failure is None
    quitter = None if completed else asked.quitter
    described = asked.describe()
    return LiveRun(
        predicted_ms,
        conductor.now_ms,
        completed,
        failure,
        advantage(levels, quitter) if len(levels) == len(holdings) else None,
        holdings,
        str(folder.authority),
        {name: fmean(times) for name, times in measured._asdict().items()},
        {key: described.get(key) for key in _DESCRIBED} | {"rtt_ms": rtt_ms, "risk_ms": spans_ms[0]},
        tuple(_notes(asked, conductor, spans_ms[0], folder, holdings)),
    )


def _level_spans_ms(scenario: Scenario, rtt_ms: float) -> list[int]:
    """How long each level holds from the start. Also checks the limits of a live run."""
    settings = scenario.settings
    risk_ms = settings.risk
    assert settings.prolongations is not None
    assert risk_ms is not None
    validity_ms = settings.validity or settings.prolongations * risk_ms
    for name, value, limit, unit in (
        ("users", len(scenario.parties), MAX_USERS, ""),
        ("prolongations", settings.prolongations, MAX_PROLONGATIONS, ""),
        ("rtt", rtt_ms / 1000, MAX_RTT_MS // 1000, " s"),
        ("validity", validity_ms / (365.25 * 24 * MS_PER_HOUR), MAX_YEARS, " years"),
    ):
        if value > limit:
            raise InputError(
                f"{name} = {value:.6g}{unit}: past a live run's limit; give at most {limit}{unit}"
            )
    return [math.ceil(min(level * risk_ms, validity_ms)) for level in range(1, settings.prolongations + 1)]


def _holding(group: Group, user: int, path: Path, expiries: list[int]) -> Holding:
    if not (said := group.conclusions.get(user)):
        return Holding(user)
    until = iso_date(from_unix_ms(expiries[said["level"] - 1])) if said["level"] else None
    return Holding(user, said["level"], until, said["sign_calls"], said["verify_calls"], str(path))


def _notes(
    asked: Scenario, conductor: Conductor, risk_ms: float, folder: DealFolder, holdings: tuple[Holding, ...]
) -> list[str]:
    notes, algorithm, cores = list(asked.notes), asked.settings.algorithm or "", os.cpu_count() or 1
    if asked.quitter:
        left_at = format_ms(asked.settings.abort.time_ms)
        notes.append(
            f"The contract was complete before user {asked.quitter} was to walk away at {left_at}."
            if conductor.completed
            else f"User {asked.quitter} walked away at {left_at}; the prediction is for a complete run."
        )
    if is_weak(algorithm):
        notes.append(f"{algorithm} is weak, for measurement only: its signatures prove little.")
    if len(holdings) > cores:
        notes.append(f"{len(holdings)} parties shared {cores} cores, so some waited for others to compute.")
    if risk_ms < conductor.now_ms:
        notes.append(f"A level lasts {format_ms(risk_ms)}, less than the run: some expired during it.")
    if folder.earlier:
        notes.append(f"The earlier deal in this folder is kept, with its authority, in {folder.earlier}.")
    return notes
