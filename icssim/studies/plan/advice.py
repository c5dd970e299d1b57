"""A plan's answer: the choice, the runners-up, the reason, and the command that repeats it."""

import shlex
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from icssim.base.files import PathLike
from icssim.base.notes import Note, suspicious, texts
from icssim.base.units import finite_or_none, format_mj, format_ms
from icssim.base.version import __version__
from icssim.profiles.path_units import worded
from icssim.protocols.schedules.own import as_flag
from icssim.reports.answer import Reportable
from icssim.reports.sections import Page, Section
from icssim.reports.wording import format_quantile
from icssim.scenario.axes import column_name, label
from icssim.studies.background import background
from icssim.studies.call import Call
from icssim.studies.explain import critical_path
from icssim.studies.outcome import Outcome
from icssim.studies.plan.search import Option
from icssim.studies.plan.sections import plan_sections

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_DESCRIBED = ("schedule", "timing", "order", "algorithm", "prolongations")
_RUNNERS_UP = 4


class Plan(Reportable):
    """What `plan` found. Each option's `time_ms` is at the quantile."""

    def __init__(
        self,
        ranked: list[Option],
        minimise: str,
        varied: list[str],
        command: str,
        notes: list[Note],
        call: Call,
    ) -> None:
        self._ranked, self._minimise, self._varied = ranked, minimise, varied
        self._settings = ranked[0].scenario.settings
        self.command = command
        """Repeats the best option, or else the nearest miss."""
        self._notes, self._call = [*notes, *ranked[0].notes], call
        self.notes = texts(self._notes)

    @property
    def best(self) -> dict[str, Any] | None:
        """The choice, confirmed on fresh random numbers, or None if nothing fits."""
        return self._record(self._ranked[0]) if self._ranked[0].verdict == "fits" else None

    @property
    def options(self) -> "pd.DataFrame":
        """Every option that was simulated, best first."""
        import pandas as pd

        return pd.DataFrame(map(self._record, self._ranked)).drop(columns=["confirmation", "time_ci95"])

    @cached_property
    def reason(self) -> str:
        """Why the choice wins, or by how much the nearest misses."""
        first, quantile = self._ranked[0], format_quantile(self._settings.quantile)
        time, deadline = format_ms(first.time_ms), format_ms(self._settings.deadline)
        if first.verdict == "too-close":
            return (
                f"Nothing is sure to fit {deadline}. The nearest has a {quantile} of {time}, with an "
                "interval that includes the deadline; more --replications may decide it."
            )
        if first.verdict == "fails":
            return f"Nothing fits {deadline}. The nearest miss has a {quantile} of {time}."
        count = first.scenario.settings.prolongations
        peers = [each for each in self._distinct()[1:] if each.verdict == "fits"]
        peers = [each for each in peers if each.scenario.settings.prolongations == count]
        by_energy = self._minimise == "energy"
        sentences = [f"Its {quantile} is {time}, within {deadline}."]
        if any(each.scenario.settings.prolongations != count for each in self._ranked):
            sentences.append(f"No option searched fits with more than {count} prolongations.")
        if peers:
            form, aim = (format_mj, "energy_mj") if by_energy else (format_ms, "time_ms")
            ours, theirs = (form(getattr(option, aim)) for option in (first, peers[0]))
            margin = "the next ties with it" if ours == theirs else f"{ours} against {theirs} for the next"
            sentences.append(
                f"Of those that fit with it, none is {'cheaper' if by_energy else 'faster'}: {margin}."
            )
        if bottleneck := critical_path(Outcome(first.scenario)).bottleneck:
            sentences.append(f"Its bottleneck is {bottleneck}.")
        return " ".join(sentences)

    def plot(self) -> "Figure":
        """The trade-off between time, energy and risk."""
        from icssim.reports.plots.tradeoff import plot_tradeoff

        quantile = format_quantile(self._settings.quantile)
        return plot_tradeoff(self.options, self._settings.deadline or 0.0, quantile, self.best is not None)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `plan --json` prints it."""
        by_algorithm: dict[str | None, Option] = {}
        for option in self._ranked:
            by_algorithm.setdefault(option.scenario.settings.algorithm, option)
        return {
            "version": __version__,
            "seed": self._settings.seed,
            "deadline_ms": self._settings.deadline,
            "quantile": self._settings.quantile,
            "minimise": self._minimise,
            "best": self.best,
            "nearest_miss": None if self.best else self._record(self._ranked[0]),
            "reason": self.reason,
            "command": self.command,
            "runners_up": [self._record(option) for option in self._distinct()[1 : 1 + _RUNNERS_UP]],
            "algorithms": [self._record(option) for option in by_algorithm.values()],
            "options": [self._record(option) for option in self._ranked],
            "notes": self.notes,
        }

    def _distinct(self) -> list[Option]:
        """The best of each kind, so that the runners-up are not one schedule in five orders."""
        kinds: dict[str, Option] = {}
        for option in self._ranked:
            kind = {
                key: value
                for key, value in option.point.items()
                if key not in ("order", "prolongations", "risk")
            }
            kinds.setdefault(repr([label(key, value) for key, value in kind.items()]), option)
        return list(kinds.values())

    def _record(self, option: Option) -> dict[str, Any]:
        settings = option.scenario.settings
        is_chained = self._ranked[0].scenario.is_chained
        others = [key for key in self._varied if key not in _DESCRIBED]
        return finite_or_none(  # type: ignore[no-any-return]
            {
                **{key: getattr(settings, key) for key in _DESCRIBED},
                **({} if settings.schedule else {"order": None}),
                **({"prolong_by": settings.prolong_by} if is_chained else {}),
                **{column_name(key): label(key, option.point[key]) for key in others},
                "risk_ms": settings.risk,
                "time_ms": option.time_ms,
                "time_ci95": option.interval_ms,
                "energy_mj": option.energy_mj,
                "verdict": option.verdict,
                "confirmation": option.confirmation,
            }
        )

    def __repr__(self) -> str:
        return f"<Plan: {self._ranked[0].scenario.title}. {self.reason}>"

    def _warnings(self) -> list[Note]:
        return suspicious(note for option in self._ranked for note in option.notes)

    def _sections(self) -> list[Section]:
        return plan_sections(self.to_dict(), self._notes)

    def _page(self) -> Page:
        first, deadline = self._ranked[0].scenario, format_ms(self._settings.deadline)
        group = f"{len(first.parties)} {'parties' if first.steps else 'users'}"
        return Page(
            question=f"Which configuration is best for {group} and a deadline of {deadline}?",
            sections=self._sections(),
            figure_caption="The best options that were simulated, against the deadline.",
            background=background([option.scenario for option in self._ranked]),
            command=self._call.text,
        )


def run_command(scenario: PathLike | None, keys: Mapping[str, Any]) -> str:
    """The `icssim run` command with these keys."""
    words = ["icssim", "run", *([str(scenario)] if scenario else [])]
    for key, value in keys.items():
        flag = "--" + {"devices": "device", "states": "state"}.get(key, key).replace("_", "-")
        name, _, path = key.partition(".")
        if path:
            words += [f"--{name}", f"{path}={worded(path, value) if isinstance(value, Mapping) else value}"]
        elif key == "schedule" and callable(value):
            words += [flag, as_flag(value)]
        elif isinstance(value, Mapping):
            words += [word for name, each in value.items() for word in (flag, f"{name}={label(key, each)}")]
        elif isinstance(value, list | tuple):
            words += [word for each in value for word in (flag, label(key, each))]
        elif isinstance(setting := label(key, value), bool):
            words.append(flag if setting else flag.replace("--", "--no-"))
        else:
            words += [
                flag,
                _short_time(value) if key == "risk" else value if isinstance(value, str) else str(setting),
            ]
    return shlex.join(words)


def _short_time(value: Any) -> str:
    return value if isinstance(value, str) else format_ms(value).replace(" ", "")
