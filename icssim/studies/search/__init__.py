"""Searching for the fastest fair schedule. A sketch proposes, and the simulator and the judge decide."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from icssim.analysis.statistics import Times
from icssim.base.documents import Document, Model
from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.engines.simulate import Progress
from icssim.protocols.fairness import unfair_releases
from icssim.protocols.orders import ORDERS
from icssim.protocols.schedule_file import ScheduleFile
from icssim.protocols.schedules import BUILT_IN, build_schedule
from icssim.protocols.schedules.own import Function, record
from icssim.scenario import Scenario
from icssim.scenario.keys import MAX_TASKS
from icssim.scenario.request import Request, for_one_run, gather
from icssim.scenario.resolve import resolve
from icssim.studies.invocation import Call
from icssim.studies.outcome import Outcome, evaluate
from icssim.studies.search.annealing import Annealing, usual_effort
from icssim.studies.search.answer import Search, check_output
from icssim.studies.search.patterns import Pattern
from icssim.studies.search.play import make_moves
from icssim.studies.search.sketch import Sketcher

MAX_SIZE = 20_000  # prolongations times users squared; a larger schedule's file could not be read back
_TRIAL_REPLICATIONS = 200


class _Options(Model):
    effort: Annotated[int, Field(ge=1, le=10**9)] | None = None


def search(
    scenario: PathLike | None = None,
    /,
    *,
    output: PathLike | None = None,
    effort: int | None = None,
    progress: Progress | None = None,
    **keys: Any,
) -> Search:
    """Find the fastest fair schedule under overlapped timing, and save it as the file `output`.

    It takes the keys of `run`, and is never slower than a built-in schedule in any order, or than one given
    as `schedule`. `effort` is the number of steps, which `progress` hears of. Ctrl-C keeps the best so far.
    """
    effort = Document({"effort": effort}).parse(_Options).effort
    request = _request(scenario, keys)
    undisturbed = request.without("abort", "aborts")
    _under(request, "parallelized")  # a bad abort is refused before the work
    base = _under(undisturbed, "parallelized")
    users, goal = len(base.parties), base.settings.prolongations or 0
    if goal * users**2 > MAX_SIZE:
        raise InputError(
            f"prolongations times users squared is {goal * users**2:,}, past a search's limit of "
            f"{MAX_SIZE:,}; use fewer, or a built-in schedule"
        )
    given = [evaluate(resolve(undisturbed))] if request.is_given("schedule") else []
    if output:
        check_output(output)

    sketcher = Sketcher(base)
    annealing = Annealing(sketcher, goal, effort or usual_effort(users, goal), base.settings.seed, progress)
    found = min(_replayed(base, sketcher, annealing.finalists()), key=_on_trial, default=None)
    built_in = min(_built_in(base), key=_standing, default=None)
    complete = [each for each in (built_in, *given, found) if each and not each.stops_short]
    if not complete:
        evaluate(base)  # says what the links cannot carry
        raise InputError("no schedule was found that gives everyone the contract; add links, or more effort")
    winner = min(complete, key=_standing)

    file = _as_file(winner.scenario)
    schedule = file.as_function(os.fspath(output or "found"))
    outcome = evaluate(_under(request, schedule))
    assert not unfair_releases(outcome.workload.graph)
    call = Call("search", scenario, keys | {"effort": effort, "output": output})
    answer = Search(outcome, call, file=file, winner=winner, built_in=built_in, annealing=annealing)
    if output:
        answer.save(output)
    return answer


def _request(scenario: PathLike | None, keys: dict[str, Any]) -> Request:
    """Every order is tried, and every ring closed, whatever the keys say."""
    request = gather(scenario, for_one_run(keys))
    for key in request.values.keys() & {"protocol", "steps"}:
        raise request.error((key,), "a search is for schedules that sign a contract; remove this key")
    if request.is_given("timing") and str(request.values["timing"]).strip().lower() != "overlapped":
        raise request.error(("timing",), "a search plans for overlapped timing; leave this out")
    return request.without("order", "closing", "timing").with_values(timing="overlapped")


def _under(request: Request, schedule: str | Function) -> Scenario:
    return resolve(request.without("schedule").with_values(schedule=schedule))


def _built_in(base: Scenario) -> Iterator[Outcome]:
    for name, schedule in BUILT_IN.items():
        for order in ORDERS if schedule.follows_order else ORDERS[:1]:
            if order not in schedule.refused_orders and (base.broadcasts or not schedule.needs_broadcast):
                with suppress(InputError):  # such as a message too large for the channel
                    yield evaluate(base, {"schedule": name, "order": order})


def _replayed(base: Scenario, sketcher: Sketcher, patterns: Iterable[Pattern]) -> Iterator[Outcome]:
    """Each distinct schedule among the patterns, in the simulator."""
    goal, seen = base.settings.prolongations or 0, set()
    for pattern in patterns:
        if steps := sketcher.sketch(pattern, goal).steps:
            own = record(partial(make_moves, steps), len(base.parties), goal, MAX_TASKS)
            if own.digest not in seen:
                seen.add(own.digest)
                yield evaluate(replace(base, own_schedules=(own,)), {"schedule": own.name})


def _on_trial(outcome: Outcome) -> tuple[float, float]:
    """Finalists are chosen on other replications than the answer's, so that no luck is taken for a gain."""
    first = outcome.settings.replications
    return _merit(outcome.further_times(range(first, first + _TRIAL_REPLICATIONS)))


def _standing(outcome: Outcome) -> tuple[float, float]:
    return _merit(outcome.times)


def _merit(times: Times) -> tuple[float, float]:
    """The lowest mean wins, as with the judge. Where all fail at times, the one that fails least does."""
    return -times.completed, float(f"{times.mean_if_completed:.11g}")


def _as_file(scenario: Scenario) -> ScheduleFile:
    settings, goal = scenario.settings, scenario.settings.prolongations or 0
    assert scenario.schedule
    graph = build_schedule(
        scenario.schedule,
        len(scenario.parties),
        goal,
        order=settings.order,
        closing=True,
        seed=settings.seed,
        broadcast=scenario.broadcasts,
    )
    devices = ", ".join(dict.fromkeys(party.device.name for party in scenario.parties))
    return ScheduleFile.of(graph, goal, f"Found for {scenario.setting}, on {devices}")
