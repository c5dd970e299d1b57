"""Signing a real contract between processes, against a prediction made beforehand."""

import math
import os
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import fmean
from typing import Any

from icssim.base.documents import Document, Milliseconds, Model
from icssim.base.errors import InputError
from icssim.base.files import PathLike, protecting_inputs
from icssim.base.notes import Note, Weight, texts
from icssim.base.units import MS_PER_HOUR, format_ms
from icssim.protocols.fairness import advantage
from icssim.protocols.schedules.own import Function, OwnSchedule
from icssim.realcrypto.contract import chain
from icssim.realcrypto.contract.certificates import Authority
from icssim.realcrypto.contract.signed import from_unix_ms, iso_date
from icssim.realcrypto.contract.submitted import hash_contract
from icssim.realcrypto.live.conductor import Conductor
from icssim.realcrypto.live.folder import DealFolder
from icssim.realcrypto.live.live_run import Holding, LiveRun
from icssim.realcrypto.live.processes import Group, HaltError
from icssim.realcrypto.live.rehearsal import rehearse
from icssim.realcrypto.machine import UNMEASURED, machine_scenario
from icssim.scenario import Scenario
from icssim.signers import is_weak, require_available
from icssim.studies.judge import who_is_short
from icssim.studies.outcome import Outcome, evaluate

MAX_USERS, MAX_PROLONGATIONS, MAX_RTT_MS, MAX_YEARS = 20, chain.MAX_LEVELS, 60_000, 100
_DEFAULT_PROLONGATIONS, _DEFAULT_RISK = 10, "4 h"
_REPLICATIONS = 200
_DESCRIBED = (
    "schedule",
    "users",
    "prolongations",
    "algorithm",
    "prolong_by",
    "order",
    "timing",
    "closing",
    "abort",
    "aborts",
    "seed",
)


class _Link(Model):
    rtt: Milliseconds


@protecting_inputs()
def live(
    contract: PathLike,
    output: PathLike,
    *,
    rtt: str | float = "20 ms",
    schedule: str | Function = "parallelized",
    prolong_by: str = "signature",
    users: int = 3,
    prolongations: int | None = None,
    validity: str | float | None = None,
    risk: str | float | None = None,
    algorithm: str = "ecdsa-256",
    order: str = "round-robin",
    timing: str = "lockstep",
    closing: bool = True,
    seed: int | None = None,
    abort: str | Sequence[str] | None = None,
    on_prediction: Callable[[float], None] | None = None,
) -> LiveRun:
    """Sign the file `contract` with a process per party, and save each party's copy in the folder `output`.

    The schedule's keys are those of `run`, by default with 10 levels of 4 h. `on_prediction` is given the
    predicted ms just before the signing starts. However the run ends, no process outlives it. An earlier
    deal in the folder moves, whole, to a subfolder.
    """
    contract_sha256, algorithm = hash_contract(contract), require_available(algorithm)
    rtt_ms = Document({"rtt": rtt}).parse(_Link).rtt
    keys: dict[str, Any] = {"schedule": schedule, "users": users, "algorithm": algorithm, "order": order}
    keys |= {"prolong_by": prolong_by, "timing": timing, "seed": seed}
    keys |= {"closing": closing, "replications": _REPLICATIONS}
    if prolongations is None and validity is None:
        prolongations = _DEFAULT_PROLONGATIONS
    length: dict[str, Any] = {"prolongations": prolongations, "validity": validity}
    length["risk"] = _DEFAULT_RISK if risk is None else risk
    asked = machine_scenario(UNMEASURED, UNMEASURED, [rtt_ms], abort=abort, **keys, **length)
    if isinstance(asked.schedule, OwnSchedule):
        keys["schedule"] = asked.schedule.as_function()
    spans_ms = _level_spans_ms(asked, rtt_ms)
    folder = DealFolder(Path(output), len(asked.parties))
    authority = Authority(datetime.now(UTC) + timedelta(milliseconds=spans_ms[-1]))

    failure = None
    with folder.all_or_nothing():
        with Group(len(folder.contracts), asked.is_chained) as group:
            group.start(algorithm, authority)
            measured = rehearse(group, keys, len(spans_ms), rtt_ms)
            predicted = evaluate(measured.scenario(asked, rtt_ms, keys | length))
            workload, predicted_ms = predicted.workload, predicted.times.mean
            conductor = Conductor(group, workload, rtt_ms, asked.aborts)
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
    quitters = () if completed else asked.aborts
    described = asked.describe()
    notes = [*_stopping_short(predicted), *_notes(asked, conductor, spans_ms[0], folder)]
    return LiveRun(
        predicted_ms,
        conductor.now_ms,
        completed,
        failure,
        advantage(levels, quitters) if len(levels) == len(holdings) else None,
        holdings,
        str(folder.authority),
        {name: fmean(times) for name, times in measured._asdict().items() if times},
        {key: described.get(key) for key in _DESCRIBED} | {"rtt_ms": rtt_ms, "risk_ms": spans_ms[0]},
        tuple(texts(notes)),
        tuple(notes),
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


def _stopping_short(predicted: Outcome) -> list[Note]:
    if not predicted.stops_short:
        return []
    levels = {str(user): level for user, level in enumerate(predicted.final_levels, 1)}
    who = who_is_short(levels, predicted.settings.prolongations or 0)
    text = f"The schedule stops short of the contract: {who}."
    return [Note("stops-short", "protocol", text, Weight.DECISIVE)]


def _notes(asked: Scenario, conductor: Conductor, risk_ms: float, folder: DealFolder) -> list[Note]:
    notes = list(asked.notes)
    algorithm, users, cores = asked.settings.algorithm or "", len(asked.parties), os.cpu_count() or 1
    for user, time_ms in asked.aborts.items():
        left_at = format_ms(time_ms)
        text = f"User {user} walked away at {left_at}; the prediction is for a complete run."
        if user not in conductor.silenced:
            ending = "contract was complete" if conductor.completed else "run had stopped"
            text = f"The {ending} before user {user} was to walk away at {left_at}."
        notes.append(Note("abort", "protocol", text))
    if is_weak(algorithm):
        text = f"{algorithm} is weak, for measurement only: its signatures prove little."
        notes.append(Note("weak-key", "protocol", text, Weight.DECISIVE))
    if users > cores:
        text = f"{users} parties shared {cores} cores, so some waited for others to compute."
        notes.append(Note("shared-cores", "devices", text))
    if risk_ms < conductor.now_ms:
        text = f"A level lasts {format_ms(risk_ms)}, less than the run: some expired during it."
        notes.append(Note("levels-expired", "protocol", text, Weight.DECISIVE))
    if folder.earlier:
        text = f"The earlier deal in this folder is kept, with its authority, in {folder.earlier}."
        notes.append(Note("earlier-deal", "scenario", text))
    return notes
