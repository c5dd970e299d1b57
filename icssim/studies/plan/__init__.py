"""Choosing a configuration for a deadline."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from icssim.base.documents import AnyCase, Document, Model
from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.base.notes import Note, Weight
from icssim.studies.call import Call
from icssim.studies.plan.advice import Plan, run_command
from icssim.studies.plan.beyond import wider_search
from icssim.studies.plan.search import Cap, Ladder, Option, confirmed
from icssim.studies.plan.space import MOST_PROLONGATIONS, search_space

__all__ = ["Plan", "plan"]


class _Arguments(Model):
    minimise: Annotated[Literal["time", "energy"], AnyCase]
    strength: (
        Annotated[int, Field(ge=1), BeforeValidator(lambda bits: str(bits).removesuffix("bits").strip())]
        | None
    )


def plan(
    scenario: PathLike | None = None,
    /,
    *,
    minimise: str = "time",
    strength: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    **keys: Any,
) -> Plan:
    """Search schedules, timings and orders, always with closing, for the best that fits `deadline`.

    Lists narrow or widen the search, as in `sweep`. With `validity` and no `risk`, or with a range of
    prolongations, the most prolongations win. With `strength`, every algorithm of that many bits is tried.
    """
    arguments = Document({"minimise": minimise, "strength": strength}).parse(_Arguments)
    request, configurations, rungs = search_space(scenario, keys, arguments.strength)
    ladders: list[Ladder] = []
    problems: dict[str, None] = {}
    for done, point in enumerate(configurations, 1):
        ladder = Ladder(request, point, rungs)
        try:
            ladder.climb()
        except InputError as error:
            problems[str(error)] = None
        if ladder.tried:
            ladders.append(ladder)
            if arguments.minimise == "energy":
                _check_comparable(ladders[0].option(0), ladder.option(0))
        if progress:
            progress(done, len(configurations))
    if not ladders:
        raise InputError(next(iter(problems)))
    ranked = _ranked_and_confirmed(ladders, arguments.minimise)
    first = ranked[0]
    asked = [key for key, value in keys.items() if value is not None]
    reasons = [("wider-search", wider_search(request, ranked, rungs, asked))]
    reasons += [("left-out", f"Left out: {problem}.") for problem in problems]
    reasons += [("search-capped", _cap_text(ladder.cap)) for ladder in ladders if ladder.cap]
    if first.verdict == "fits" and len(rungs) == MOST_PROLONGATIONS == first.point["prolongations"]:
        text = f"The search ends at {MOST_PROLONGATIONS} prolongations; widen it with --prolongations 1..500."
        reasons.append(("search-ended", text))
    notes = [Note(code, "scenario", text, Weight.DECISIVE) for code, text in reasons if text]
    varied = [
        key for key, value in configurations[0].items() if any(each[key] != value for each in configurations)
    ]
    # What the user gave and what was searched; the rest comes from the scenario again.
    given = [key for key, value in keys.items() if value is not None]
    given += [f"set.{path}" for path in keys.get("set") or ()]
    chosen = {key: value for key, value in first.point.items() if key in given or key in varied}
    chosen |= {
        key: first.point[key] for key in ("schedule", "algorithm", "closing", *rungs[0]) if key in first.point
    }
    if "algorithm" in chosen:  # the default may have given way to one that the devices have
        chosen["algorithm"] = first.scenario.settings.algorithm
    call = Call("plan", scenario, keys | {"minimise": arguments.minimise, "strength": arguments.strength})
    return Plan(ranked, arguments.minimise, varied, run_command(scenario, chosen), notes, call)


def _cap_text(cap: Cap) -> str:
    settings = cap.option.scenario.settings
    return (
        f"For {settings.schedule}, the search stops at {settings.prolongations} prolongations, though "
        f"more may fit. With more: {cap.reason}."
    )


def _check_comparable(first: Option, other: Option) -> None:
    if other.energy_mj is None:
        raise InputError("--minimise energy needs every device's power; add `power` to the profiles")
    if first.unknown_powers != other.unknown_powers:
        raise InputError(
            f"the energies of {first.scenario.setting} and of {other.scenario.setting} cannot be compared: "
            "one lacks a power figure that the other has; complete the profiles, or narrow the search"
        )


def _rank(option: Option, minimise: str) -> tuple[float, ...]:
    """First those that fit, by most prolongations and then by the aim; then the others, nearest first."""
    time = float(f"{option.time_ms:.12g}")  # so that rounding cannot break a tie
    if option.verdict != "fits":
        return (1 if option.verdict == "too-close" else 2, time)
    energy = float(f"{option.energy_mj:.12g}") if minimise == "energy" else 0.0
    return (0, -(option.scenario.settings.prolongations or 0), energy, time)


def _ranked_and_confirmed(ladders: list[Ladder], minimise: str) -> list[Option]:
    """Confirm the leader. If it does not hold, it steps down, and the next leader is confirmed."""
    while True:
        entries = [(ladder, rung) for ladder in ladders for rung in ladder.tried]
        entries.sort(key=lambda entry: _rank(entry[0].option(entry[1]), minimise))
        ladder, rung = entries[0]
        leader = ladder.option(rung)
        if leader.verdict != "fits" or leader.confirmation:
            return [ladder.option(rung) for ladder, rung in entries]
        ladder.tried[rung] = confirmed(leader)
        while rung and ladder.option(rung).verdict != "fits":
            rung -= 1
            ladder.option(rung)
