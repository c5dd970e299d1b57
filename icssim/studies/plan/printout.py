"""How a plan reads."""

from typing import Any

from icssim.base.notes import Note
from icssim.base.units import format_ms
from icssim.profiles.path_units import LinkTypes
from icssim.reports.sections import Command, Lead, Notes, Section, Table
from icssim.reports.wording import (
    counted,
    format_figure,
    format_interval,
    format_time,
    labelled,
    title_of,
)
from icssim.studies.judge import marked

Record = dict[str, Any]

_NOT_SHOWN = ("time_ci95", "mean_ms", "low_ms", "high_ms", "stops_short", "confirmation")
_OUTCOME = ("prolongations", "risk_ms", "time_ms", "worst_ms", "energy_mj", "verdict", *_NOT_SHOWN)


def plan_sections(plan: Record, quantile: str, notes: list[Note], link_types: LinkTypes) -> list[Section]:
    """The choice, its reason and the options, from what `Plan.to_dict` gives."""
    best = plan["best"]
    caption = "The choice, and the runners-up" if best else "The nearest miss, and the next"
    sections: list[Section] = [
        Lead([*_choice(best, link_types), plan["reason"], *_confirmation(best)]),
        _options([best or plan["nearest_miss"], *plan["runners_up"]], quantile, caption, link_types),
    ]
    if len(plan["algorithms"]) > 1:
        sections.append(_options(plan["algorithms"], quantile, "The best of each algorithm", link_types))
    if plan["command"]:
        sections.append(Command("To repeat it:", plan["command"]))
    return [*sections, Notes(notes)]


def _is_telling(key: str, value: Any) -> bool:
    return value is not None and (key, value) != ("prolong_by", "signature")


def _choice(best: Record | None, link_types: LinkTypes) -> list[str]:
    if not best:
        return []
    chosen = {key: value for key, value in best.items() if _is_telling(key, value) and key not in _OUTCOME}
    names = [labelled(key, value, link_types) for key, value in chosen.items()]
    if best["prolongations"]:
        each = f" of {format_ms(best['risk_ms'])}" if best["risk_ms"] else ""
        names.append(f"with {counted(best['prolongations'], 'prolongation')}{each}")
    return [f"Choose {', '.join(names)}."]


def _confirmation(best: Record | None) -> list[str]:
    if not best or best["confirmation"]["replications"] == 1:
        return []
    fresh = best["confirmation"]
    time, interval = format_time(fresh["time_ms"]), format_interval(fresh["time_ci95"])
    return [f"Confirmed on {fresh['replications']:,} fresh replications: {time} ({interval})."]


def _options(options: list[Record], quantile: str, caption: str, link_types: LinkTypes) -> Table:
    telling = [key for key in options[0] if any(_is_telling(key, option[key]) for option in options)]
    titles = {
        key: title_of(key) for key in options[0] if key in (*telling, "time_ms") and key not in _NOT_SHOWN
    }
    titles["time_ms"] = quantile
    if "worst_ms" in titles:
        titles["worst_ms"] = "at worst"
    if "energy_mj" in titles:
        titles["energy_mj"] = "energy of all users"
    options = [option | {"schedule": marked(option["schedule"], option["stops_short"])} for option in options]
    rows = [[_cell(key, option[key], link_types) for key in titles] for option in options]
    left = list(titles).index("algorithm") + 1 if "algorithm" in titles else 1
    return Table(list(titles.values()), rows, left, caption)


def _cell(key: str, value: Any, link_types: LinkTypes) -> str:
    if key == "time_ms":
        return format_time(value)
    return "unknown" if value is None else format_figure(key, value, link_types)
