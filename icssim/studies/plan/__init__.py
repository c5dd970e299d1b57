"""Choosing a configuration for a deadline."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from icssim.base.documents import AnyCase, Document, Model
from icssim.base.errors import InputError, UnusableError
from icssim.base.files import PathLike
from icssim.base.notes import Note, Weight
from icssim.reports.wording import exact_time
from icssim.scenario.keys import KEYS
from icssim.scenario.request import Request, functions_as_protocols
from icssim.scenario.signature import takes_keys
from icssim.studies.invocation import Call
from icssim.studies.judge import leaders, rank_figures, rank_runs
from icssim.studies.plan.answer import Plan
from icssim.studies.plan.ladder import Cap, Ladder, Option, confirmed
from icssim.studies.plan.space import MOST_PROLONGATIONS, search_space

__all__ = ["Plan", "plan"]

_MISSES = ("too-close", "depends", "fails")


class _Arguments(Model):
    minimise: Annotated[Literal["time", "energy"], AnyCase]
    strength: (
        Annotated[int, Field(ge=1), BeforeValidator(lambda bits: str(bits).removesuffix("bits").strip())]
        | None
    )


@takes_keys
def plan(
    scenario: PathLike | None = None,
    /,
    *,
    minimise: str = "time",
    strength: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    **keys: Any,
) -> Plan:
    """Search schedules, timings and orders for the best that fits `deadline`.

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
        except UnusableError:
            pass
        except InputError as error:
            problems[str(error)] = None
        if ladder.tried:
            ladders.append(ladder)
            if arguments.minimise == "energy":
                _check_energy(ladder)
        if progress:
            progress(done, len(configurations))
    if not ladders:
        raise InputError(next(iter(problems)))
    ranked, tied = _ranked_and_confirmed(ladders, arguments.minimise)
    first = ranked[0]
    reasons = [("left-out", f"Left out: {problem}.") for problem in problems]
    reasons += [("search-capped", _cap_text(ladder.cap)) for ladder in ladders if ladder.cap]
    if first.verdict == "fits" and len(rungs) == MOST_PROLONGATIONS == first.point["prolongations"]:
        text = f"The search ends at {MOST_PROLONGATIONS} prolongations; widen it with --prolongations 1..500."
        reasons.append(("search-capped", text))
    notes = [Note(code, "scenario", text, Weight.DECISIVE) for code, text in reasons]
    varied = [
        key for key, value in configurations[0].items() if any(each[key] != value for each in configurations)
    ]
    call = Call("plan", scenario, keys | {"minimise": arguments.minimise, "strength": arguments.strength})
    repeating = Call(
        "run", scenario, _keys_of(first, request, functions_as_protocols(keys), [*varied, *rungs[0]])
    )
    return Plan(ranked, tied, arguments.minimise, varied, repeating.command, notes, call)


def _keys_of(
    option: Option, request: Request, given: Mapping[str, Any], searched: list[str]
) -> dict[str, Any]:
    """What the user gave, with this option's choices in place. The rest comes from the scenario again."""
    settings, keys = (
        option.scenario.settings,
        {key: value for key, value in given.items() if value is not None},
    )
    keys["set"] = dict(keys.get("set", {}))
    for axis, value in option.point.items():
        name, _, path = axis.partition(".")
        if path and (axis in searched or path in keys[name]):
            keys[name][path] = value
        elif not path and (name in searched or name in keys or name in ("schedule", "algorithm")):
            keys[name] = value
    if "algorithm" in keys:  # the default may have given way to one that the devices have
        keys["algorithm"] = settings.algorithm
    if "validity" in option.point:
        keys |= {"validity": option.point["validity"], "risk": exact_time(settings.risk or 0.0)}
    if settings.schedule and "closing" in request.values:
        keys["closing"] = settings.closing
    if {"device", "devices"} <= option.point.keys():
        exceptions = [f"{party}={device}" for party, device in option.point["devices"].items()]
        keys["devices"] = [option.point["device"], *exceptions]
    for name, key in KEYS.items():  # a party's device may have been merged into the whole group's
        if key.per_user in keys and key.per_user in option.point:
            keys.pop(name, None)
    return {name: keys[name] for name in KEYS if name in keys} | keys


def _cap_text(cap: Cap) -> str:
    settings = cap.option.scenario.settings
    return (
        f"For {settings.schedule}, the search stops at {settings.prolongations} prolongations, though "
        f"more may fit. With more: {cap.reason}."
    )


def _check_energy(ladder: Ladder) -> None:
    """A sum that leaves a part out would favour whichever option spends most on that part."""
    for option in ladder.tried.values():
        if option.energy_mj is None:
            raise InputError(
                f"--minimise energy needs {option.missing_powers or 'the power of every device'}; "
                "add that to the profile, or give it with --set"
            )


def _ranked(options: list[Option], minimise: str) -> tuple[list[Option], int]:
    """The options, best first, and how many tie for the lead.

    Of those that fit, the most prolongations win, and then the judge ranks by the aim. Within a tie, the
    one with more time to spare comes first. The misses follow, nearest first.
    """
    by_size: dict[int, dict[int, Option]] = defaultdict(dict)
    for place, option in enumerate(options):
        if option.verdict == "fits":
            by_size[option.scenario.settings.prolongations or 0][place] = option
    ranked, tied = [], 0
    for _, peers in sorted(by_size.items(), reverse=True):
        if minimise == "energy":
            ranks = rank_figures({place: option.energy_mj or 0.0 for place, option in peers.items()})
        else:
            ranks = rank_runs({place: option.entrant for place, option in peers.items()})
        tied = tied or len(leaders(ranks)) or len(peers)
        order = sorted(peers, key=lambda place: (ranks.get(place, math.inf), _time_ms(options[place])))
        ranked += [options[place] for place in order]
    misses = [option for option in options if option.verdict != "fits"]
    misses.sort(
        key=lambda option: (_MISSES.index(option.verdict), option.entrant.stops_short, _time_ms(option))
    )
    return ranked + misses, tied


def _time_ms(option: Option) -> float:
    """At the quantile, with everything slow. It is rounded, so that the last bits cannot break a tie."""
    return float(f"{option.check.high_ms or option.check.time_ms:.12g}")


def _ranked_and_confirmed(ladders: list[Ladder], minimise: str) -> tuple[list[Option], int]:
    """Confirm the leader. If it does not hold, it steps down, and the next leader is confirmed."""
    while True:
        places = {id(option): (ladder, rung) for ladder in ladders for rung, option in ladder.tried.items()}
        ranked, tied = _ranked([ladder.option(rung) for ladder, rung in places.values()], minimise)
        leader = ranked[0]
        if leader.verdict != "fits" or leader.confirmation:
            return ranked, tied
        ladder, rung = places[id(leader)]
        ladder.tried[rung] = confirmed(leader)
        while rung and ladder.option(rung).verdict != "fits":
            rung -= 1
            ladder.option(rung)
