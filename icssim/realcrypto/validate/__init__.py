"""The model's predictions against real sign and verify calls on this machine."""

import platform
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from icssim.analysis.cost_model import cost_indicator
from icssim.base.collector import paused_collector
from icssim.base.documents import Document, Model, Share
from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight, texts
from icssim.protocols.schedules.own import Function
from icssim.realcrypto.validate.claims import REPORT_ALGORITHMS, judge_claims, report_inner, report_outer
from icssim.realcrypto.validate.evidence import Evidence, interval, value
from icssim.realcrypto.validate.timed_calls import Stopwatch
from icssim.realcrypto.validate.trial import Trial, TrialRun
from icssim.realcrypto.validate.trial_cases import CallCounts, TrialCase, expected_calls, scenarios_of
from icssim.realcrypto.validate.validation import Validation
from icssim.reports.answer import Answer as Answer
from icssim.reports.sections import Section as Section
from icssim.scenario import Scenario
from icssim.scenario.axes import alternatives
from icssim.signers import generate_key, is_weak, library_version, require_available

MAX_USERS = 50


def _distinct(items: tuple[Any, ...]) -> tuple[Any, ...]:
    if not items:
        raise InputError("names nothing; give one value or more, with commas between them")
    return tuple(dict.fromkeys(items))


_Algorithm = Annotated[str, AfterValidator(require_available)]
_Users = Annotated[int, Field(ge=2, le=MAX_USERS)]


class _Request(Model):
    algorithm: Annotated[
        tuple[_Algorithm, ...], BeforeValidator(partial(alternatives, "algorithm")), AfterValidator(_distinct)
    ]
    users: Annotated[
        tuple[_Users, ...], BeforeValidator(partial(alternatives, "users")), AfterValidator(_distinct)
    ]
    prolongations: Annotated[int, Field(ge=1, le=1000)]
    runs: Annotated[int, Field(ge=5, le=1000)] | None
    tolerance: Share

    @property
    def rounds(self) -> int:
        """ML-DSA retries at random, so that after a few runs its error would be mostly chance."""
        varies_widely = any(name.startswith("ml-dsa") for name in self.algorithm)
        return self.runs or (100 if varies_widely else 12)


def validate(
    *,
    algorithm: str | Sequence[str] = REPORT_ALGORITHMS,
    users: str | int | Sequence[int] = (2, 3, 4),
    prolongations: int = 4,
    schedule: str | Function | Sequence[str | Function] = "report",
    prolong_by: str = "signature",
    runs: int | None = None,
    tolerance: str | float = "10%",
    progress: Callable[[int, int], None] | None = None,
) -> Validation:
    """Sign contracts for real, `runs` times in each schedule, group size and algorithm, and compare.

    Transfers take no time, so that nothing hides an error in the computation. `progress` is given the
    rounds done and their total. `runs` is 12 by default, or 100 with ML-DSA.
    """
    given = {"algorithm": algorithm, "users": users, "prolongations": prolongations, "runs": runs}
    request = Document(given | {"tolerance": tolerance}).parse(_Request)
    scenarios = scenarios_of(
        request.algorithm, schedule, request.users, request.prolongations, prolong_by, request.rounds
    )
    stopwatch = Stopwatch()
    evidence = Evidence(_run_rounds(scenarios, request, stopwatch, progress), scenarios)
    return _summarise(evidence, request, stopwatch)


def _run_rounds(
    cases: dict[TrialCase, Scenario],
    request: _Request,
    stopwatch: Stopwatch,
    progress: Callable[[int, int], None] | None,
) -> dict[TrialCase, list[TrialRun]]:
    most = max(request.users)
    keys = {name: [generate_key(name) for _ in range(2 * most)] for name in request.algorithm}
    trials = {}
    # Algorithms take turns within a round, so that drift does not tilt the outer ratios.
    for case in sorted(cases, key=lambda case: case[:2]):
        own, spare = keys[case.algorithm][: case.users], keys[case.algorithm][-case.users :]
        trials[case] = Trial(cases[case], own, spare, stopwatch)
    outcomes: dict[TrialCase, list[TrialRun]] = {case: [] for case in cases}
    for done in range(request.rounds + 1):
        for case, trial in trials.items():
            with paused_collector():  # a collection inside a timed call would be charged to it
                outcomes[case].append(trial.run())
        if progress:
            progress(done + 1, request.rounds + 1)
    # The first round only warms up: a key's first call is many times slower than the rest.
    return {case: runs[1:] for case, runs in outcomes.items()}


def _ratio_row(evidence: Evidence, name: str, users: int, prolongations: int) -> dict[str, Any]:
    base, inner, outer = evidence.base(name), evidence.inner(name), evidence.outer(name)
    indicator = cost_indicator(outer, inner, users, prolongations)
    printed_inner, printed_outer = report_inner(name), report_outer(name, base)
    printed = {"inner": printed_inner, "outer": printed_outer, "cost_indicator": None}
    if printed_inner and printed_outer:
        printed["cost_indicator"] = cost_indicator(printed_outer, printed_inner, users, prolongations)
    row: dict[str, Any] = {"algorithm": name, "base": base}
    row |= {"create_ms": value(evidence.create[name]), "verify_ms": value(evidence.verify[name])}
    row["hash_ms"] = value(evidence.hash[name]) or None
    for key, estimate in (("inner", inner), ("outer", outer), ("cost_indicator", indicator)):
        row |= {key: value(estimate), f"{key}_ci95": interval(estimate), f"report_{key}": printed[key]}
    return row | {"cost_indicator_ms": value(indicator * evidence.create[base])}


def _case_row(evidence: Evidence, case: TrialCase) -> dict[str, Any]:
    wanted = expected_calls(evidence.scenarios[case])
    made = {CallCounts(run.sign_calls, run.verify_calls, run.hash_calls) for run in evidence.outcomes[case]}
    counted = min(made - {wanted}, default=wanted)  # a single run that differs must show
    formula = evidence.formula(case)
    return case._asdict() | {
        **counted._asdict(),
        **{f"formula_{key}": count for key, count in wanted._asdict().items()},
        "formula_ms": None if formula is None else value(formula),
        "predicted_ms": value(evidence.predicted(case)),
        "measured_ms": value(evidence.measured(case)),
        "error": value(evidence.error(case)),
        "error_ci95": interval(evidence.error(case)),
    }


def _summarise(evidence: Evidence, request: _Request, stopwatch: Stopwatch) -> Validation:
    tolerance, cases = request.tolerance, [_case_row(evidence, case) for case in evidence.cases]
    errors: list[dict[str, Any]] = []
    for name in evidence.algorithms:
        own = evidence.cases_of(name)
        errors.append(
            {"algorithm": name, "median_error": evidence.median_error(own), "noise": evidence.noise(own)}
        )
    miscounted = any(row[key] != row[f"formula_{key}"] for row in cases for key in CallCounts._fields)
    surely_fails = miscounted or any(row["median_error"] - row["noise"] > tolerance for row in errors)
    surely_passes = all(row["median_error"] + row["noise"] <= tolerance for row in errors)
    notes = []
    if miscounted:
        text = "The calls counted differ from the formulas."
        notes.append(Note("miscounted", "protocol", text, Weight.DECISIVE))
    if weak := [name for name in evidence.algorithms if is_weak(name)]:
        notes.append(Note("weak-key", "protocol", f"Weak keys, for measurement only: {', '.join(weak)}."))
    users = max(request.users)
    return Validation(
        passed=not miscounted and all(row["median_error"] <= tolerance for row in errors),
        too_noisy=not surely_fails and not surely_passes,
        tolerance=tolerance,
        median_error=evidence.median_error(evidence.cases),
        errors=errors,
        ratios=[_ratio_row(evidence, name, users, request.prolongations) for name in evidence.algorithms],
        cases=cases,
        claims=judge_claims(evidence),
        method={
            "machine": f"{platform.system()} {platform.machine()}",
            "library": library_version(),
            "clock": stopwatch.name,
            "runs": request.rounds,
            "prolongations": request.prolongations,
            "prolong_by": evidence.scenarios[evidence.cases[0]].settings.prolong_by,
            "cost_indicator_users": users,
        },
        notes=texts(notes),
        _notes=tuple(notes),
    )
