"""The configurations that a plan searches."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from icssim.base.algorithms import algorithm_name, lookup
from icssim.base.documents import Document
from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.protocols import quorums
from icssim.protocols.orders import DRAWN_ORDERS
from icssim.protocols.schedules import BUILT_IN, allows
from icssim.protocols.schedules.own import names_file
from icssim.scenario.axes import Axes, alternatives, find_axes, label, points
from icssim.scenario.request import Request, gather
from icssim.scenario.resolve import parties_of
from icssim.scenario.resolved import common_algorithms
from icssim.scenario.settings import Settings

MOST_PROLONGATIONS = 100
# A drawn order would be judged by one draw, and chosen for its luck. First come is no plan.
_ONLY_WHEN_NAMED = (*DRAWN_ORDERS, "first-come")
Point = dict[str, Any]


def search_space(
    scenario: PathLike | None, keys: Mapping[str, Any], strength: int | None
) -> tuple[Request, list[Point], list[Point]]:
    """The request, its configurations, and the rungs: the numbers of prolongations, lowest first."""
    request = gather(scenario, keys)
    given = {key for key, value in keys.items() if value is not None}
    if "deadline" not in request.values:
        raise InputError("a plan needs a deadline; add one, such as --deadline 30s")
    if "validity" in given and "risk" not in given:
        request = request.without("risk")  # the question is which risk fits
    axes = find_axes(request)
    for key in ("deadline", "quantile", "validity"):
        if len(axes.get(key, ())) > 1:
            raise request.error((key,), "a plan takes one value here")
    signs = not axes.keys() & {"protocol"} and "steps" not in request.values
    searched = ["schedule", "timing", "order"] if signs else ["timing"]
    if all(label("protocol", each) in quorums.PROTOCOLS for each in axes.get("protocol", [None])):
        searched = []  # a quorum is served first come, whatever is planned
    for key in searched:
        if key not in given and len(axes.get(key, ())) < 2:  # a file's one choice is what a plan questions
            usual = [each for each in alternatives(key, "all") if each not in _ONLY_WHEN_NAMED]
            own = _valid_choices(key, axes.get(key, []))
            choices = [
                *usual,
                *(str(request.folder(key) / each) if names_file(each) else each for each in own),
            ]
            request, axes[key] = request.without(key), list(dict.fromkeys(choices))
    if strength is not None:
        axes["algorithm"] = _strong_algorithms(request, axes, strength, narrowed="algorithm" in given)
        request = request.without("algorithm")
    rungs = _rungs(request, axes) if signs else [{}]
    if signs:
        axes = {key: values for key, values in axes.items() if key not in rungs[0]}
        if "closing" not in given:  # an open ring never fits, so a file's `closing: false` is questioned too
            axes["closing"] = [True]
    possible = [point for point in points(axes) if not signs or _is_worth_trying(point, axes)]
    return request, possible or list(points(axes)), rungs


def _valid_choices(key: str, written: list[Any]) -> list[Any]:
    """The file's own choice is searched too, even if the usual ones do not hold it."""
    choices = []
    for value in written:
        with suppress(InputError):
            choices.append(getattr(Document({key: value}).parse(Settings), key))
    return choices


def _is_worth_trying(point: Point, axes: Axes) -> bool:
    """Not an order that the schedule refuses, nor a second one where the order has no effect."""
    name = label("schedule", point["schedule"])
    if callable(point["schedule"]) or name not in BUILT_IN or not BUILT_IN[name].follows_order:
        return bool(point["order"] == axes["order"][0])  # a wrong name gets its error later
    return allows(name, label("order", point["order"]))


def _checked(request: Request, key: str, value: Any) -> Any:
    try:
        return getattr(Document({key: value}).parse(Settings), key)
    except InputError as error:
        raise InputError(
            f"{request.files[key].path}: {error}" if key in request.files else str(error)
        ) from None


def _rungs(request: Request, axes: Axes) -> list[Point]:
    counts = sorted({_checked(request, "prolongations", count) for count in axes.get("prolongations", ())})
    if "validity" not in axes:
        return [{"prolongations": count} for count in counts] or [{}]
    validity = _checked(request, "validity", axes["validity"][0])
    if "risk" in axes:
        risks = sorted({_checked(request, "risk", risk) for risk in axes["risk"]})
        # Of risks that need the same number of prolongations, the smallest serves.
        needed = {Settings(validity=validity, risk=risk).levels_needed: risk for risk in reversed(risks)}
        return [{"prolongations": count, "risk": risk} for count, risk in needed.items()]
    return [
        {"prolongations": count, "risk": validity / count}
        for count in counts or range(1, MOST_PROLONGATIONS + 1)
    ]


def _strong_algorithms(request: Request, axes: Axes, strength: int, narrowed: bool) -> list[str]:
    """Those of at least this strength, among the listed ones or else among all that the devices can run."""
    if narrowed or len(axes.get("algorithm", ())) > 1:
        offered = [algorithm_name(str(name)) for name in axes["algorithm"]]
    else:
        group_keys = ("users", "device", "devices", "state", "states", "event")
        offered = []
        for point in points({key: axes[key] for key in group_keys if key in axes}):
            offered += common_algorithms(parties_of(request, point))
    strengths = {name: lookup(name).strength_bits for name in offered}
    strong = [name for name, bits in strengths.items() if (bits or 0) >= strength]
    if not strong:
        listed = ", ".join(f"{name} ({bits or 'unrated'})" for name, bits in strengths.items())
        raise InputError(
            f"no algorithm here has {strength} bits of strength; lower it. On offer: {listed or 'none'}"
        )
    return strong
