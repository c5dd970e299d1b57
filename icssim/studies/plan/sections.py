"""How a plan reads."""

from typing import Any

from icssim.base.notes import Note
from icssim.base.units import format_ms
from icssim.reports.sections import Command, Lead, Notes, Section, Table
from icssim.reports.wording import (
    counted,
    format_figure,
    format_interval,
    format_quantile,
    format_time,
    labelled,
    title_of,
)

Record = dict[str, Any]

_OUTCOME = ("prolongations", "risk_ms", "time_ms", "time_ci95", "energy_mj", "verdict", "confirmation")


def plan_sections(plan: Record, notes: list[Note]) -> list[Section]:
    """The choice, its reason and the options, from what `Plan.to_dict` gives."""
    best, quantile = plan["best"], format_quantile(plan["quantile"])
    caption = "The choice, and the runners-up" if best else "The nearest miss, and the next"
    sections: list[Section] = [
        Lead([*_choice(best), plan["reason"], *_confirmation(best)]),
        _options([best or plan["nearest_miss"], *plan["runners_up"]], quantile, caption),
    ]
    if len(plan["algorithms"]) > 1:
        sections.append(_options(plan["algorithms"], quantile, "The best of each algorithm"))
    return [*sections, Command("To repeat it:", plan["command"]), Notes(notes)]


def _choice(best: Record | None) -> list[str]:
    if not best:
        return []
    chosen = {key: value for key, value in best.items() if value is not None and key not in _OUTCOME}
    names = [labelled(key, value) for key, value in chosen.items()]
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


def _options(options: list[Record], quantile: str, caption: str) -> Table:
    titles = {
        key: title_of(key) for key, value in options[0].items() if value is not None or key == "time_ms"
    }
    titles = {key: title for key, title in titles.items() if key not in ("time_ci95", "confirmation")}
    titles["time_ms"] = quantile
    rows = [[_cell(key, option[key]) for key in titles] for option in options]
    left = list(titles).index("algorithm") + 1 if "algorithm" in titles else 1
    return Table(list(titles.values()), rows, left, caption)


def _cell(key: str, value: Any) -> str:
    if key == "time_ms":
        return format_time(value)
    return "unknown" if value is None else format_figure(key, value)
