"""What a break-even study found."""

import math
from typing import TYPE_CHECKING, Any

from icssim.analysis.crossings import WIDE_RANGE, Crossing, Search, Standing
from icssim.base.notes import Note, Weight, suspicious, texts
from icssim.base.units import finite_or_none, format_ms
from icssim.base.version import __version__
from icssim.reports.answer import Reportable
from icssim.reports.sections import Facts, Lead, Notes, ReportPage, Section, Table
from icssim.reports.wording import counted, format_percent, format_quantile, in_common, listed
from icssim.studies.break_even.curves import FAILS, FITS, Curves
from icssim.studies.break_even.question import Question
from icssim.studies.invocation import Call
from icssim.studies.judge import marked, not_counted
from icssim.studies.provenance import background, shared_traits, standing_alone

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

_MOST_SENTENCES = 3


class BreakEven(Reportable):
    """What `break_even` found. Values are in the path's own unit, so times are in ms."""

    def __init__(
        self,
        question: Question,
        search: Search,
        crossings: list[Crossing],
        at_corners: list[list[Crossing]],
        curves: Curves,
        notes: list[Note],
        call: Call,
    ) -> None:
        self._question, self._crossings, self._call = question, crossings, call
        self._points, self._twins = sorted(curves.points, key=lambda point: point.value), curves.twins
        self._readings, self._undecided = search.readings, search.undecided()
        self._worded = question.quantity.worded
        self._ends = [*question.scenarios(question.low).values(), *question.scenarios(question.high).values()]
        self._settings = self._ends[0].settings
        self._short = list(
            dict.fromkeys(point.name or self._statistic for point in self._points if point.stops_short)
        )
        self._notes = [*self._own_notes(), *notes]
        self.crossings: list[dict[str, Any]] = [finite_or_none(each._asdict()) for each in crossings]
        """Each with its `value`, its `interval`, who wins `below` and `above`, and whether it is a `jump`."""
        sure = [reading.winner for reading in self._readings if reading.is_sure]
        self.throughout: str | None = sure[0] if sure and not crossings else None
        """Without a crossing, the winner or the verdict wherever there is one."""
        self.plausible: dict[str, Any] | None = None
        """The `paths` that have a range, and the crossings' values with all of them `fast`, and `slow`."""
        if at_corners:
            fast, slow = ([each.value for each in found] for found in at_corners)
            self.plausible = {"paths": question.uncertain_paths, "fast": fast, "slow": slow}
        self.notes = texts(self._notes)

    @property
    def curves(self) -> "pd.DataFrame":
        """A row for each configuration at each value that was simulated."""
        import pandas as pd

        return pd.DataFrame(self._curve_records())

    def plot(self) -> "Figure":
        """The curves, with the crossings marked."""
        from icssim.reports.plots.break_even_figure import Scale, plot_break_even

        question, quantity = self._question, self._question.quantity
        is_logarithmic = 0 < WIDE_RANGE * question.low < question.high
        typical = math.sqrt(question.low * question.high) if is_logarithmic else question.high
        across = Scale(question.path, *quantity.unit_for(typical), is_logarithmic, quantity.is_discrete)
        deadlines = [] if question.rival_key else [each.scores[FAILS] for each in self._readings]
        marks = [(each.value, *each.interval, self._worded(each.value)) for each in self._crossings]
        curves = self.curves
        curves["name"] = curves["name"].map(self._marked)
        statistic = self._statistic
        if question.rival_key and (curves["completed"] < 1).any():  # an endless mean would leave a gap
            curves["time_ms"], statistic = curves["mean_if_completed_ms"], "mean of finished runs"
        return plot_break_even(curves, across, statistic, deadlines, marks, self._setting)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `break-even --json` prints it."""
        question, judges_deadline = self._question, not self._question.rival_key
        described = {
            "version": __version__,
            "seed": self._settings.seed,
            "scenario": self._shared_settings(),
            "path": question.path,
            "unit": question.quantity.unit,
            "range": [question.low, question.high],
            "compared": question.rival_key,
            "quantile": self._settings.quantile if judges_deadline else None,
            "crossings": self.crossings,
            "plausible": self.plausible,
            "throughout": self.throughout,
            "same_as": self._twins,
            "undecided": [[run[0].value, run[-1].value] for run in self._undecided],
            "curves": self._curve_records(),
            "command": self._call.text,
            "notes": self.notes,
        }
        return dict(finite_or_none(described))

    def __repr__(self) -> str:
        return f"<BreakEven: {' '.join(self._lead())}>"

    def _curve_records(self) -> list[dict[str, Any]]:
        return [point._asdict() | {"name": point.name or self._statistic} for point in self._points]

    def _shared_settings(self) -> dict[str, Any]:
        """Those that neither vary nor tell the rivals apart."""
        first, *others = (scenario.describe() for scenario in self._ends)
        shared = _shared(first, others)
        paths = _shared(first.get("set", {}), [each.get("set", {}) for each in others])
        return shared | ({"set": paths} if paths else {})

    @property
    def _setting(self) -> str:
        """What all runs have in common, in a few words."""
        protocol = in_common([[scenario.protocol_name] for scenario in self._ends])
        return ", ".join([*protocol, *shared_traits(self._ends)])

    @property
    def _statistic(self) -> str:
        return "mean" if self._question.rival_key else format_quantile(self._settings.quantile)

    def _marked(self, name: str) -> str:
        """A curve's name, with the mark if it stops short anywhere."""
        return marked(name, name in self._short)

    def _own_notes(self) -> list[Note]:
        notes = []
        is_flat = len({tuple(reading.scores.values()) for reading in self._readings}) == 1
        if is_flat and any(math.isfinite(point.time_ms) for point in self._points):
            text = f"The times do not depend on {self._question.path} in this range."
            notes.append(Note("no-effect", "scenario", text, Weight.SUSPICIOUS))
        return notes

    def _claim(self, winner: str) -> str:
        if not self._question.rival_key:
            return f"{self._statistic} {'meets' if winner == FITS else 'misses'} the deadline"
        if all(name == winner or name in self._short for name in self._readings[0].scores):
            return f"{winner} wins"
        return f"{winner} is {'faster' if len(self._readings[0].scores) == 2 else 'fastest'}"

    @property
    def _without_finisher(self) -> list[Standing]:
        """The values at which every rival fails at times, or stops short."""
        return [each for each in self._readings if math.isinf(min(each.scores.values()))]

    def _lead(self) -> list[str]:
        question, crossings = self._question, self._crossings
        span = f"{question.path} from {self._worded(question.low)} to {self._worded(question.high)}"
        if self.throughout:
            wherever = "wherever it can be told" if self._undecided else "throughout"
            return [f"No crossing for {span}: {self._claim(self.throughout)} {wherever}."]
        if len(self._without_finisher) == len(self._readings):
            return [
                f"No crossing for {span}: nothing wins, as none gives everyone the contract in every run."
            ]
        if not crossings:
            return [f"No crossing for {span}: nothing wins clearly anywhere."]
        if len(crossings) > _MOST_SENTENCES:
            first, last = crossings[0], crossings[-1]
            return [
                f"The answer changes {len(crossings)} times for {span}.",
                f"Below {self._worded(first.value)}, {self._claim(first.below)}; "
                f"above {self._worded(last.value)}, {self._claim(last.above)}.",
            ]
        return [self._sentence(crossing) for crossing in crossings]

    def _within_ranges(self) -> list[str]:
        if not self.plausible:
            return []
        fast, slow = (
            f"at {listed(list(map(self._worded, values[:_MOST_SENTENCES])))}" if values else "nowhere"
            for values in (self.plausible["fast"], self.plausible["slow"])
        )
        return [
            f"That leaves out the plausible range of {listed(self.plausible['paths'])}. With all of that "
            f"fast, the answer changes {fast}, and with all of it slow, {slow}."
        ]

    def _sentence(self, crossing: Crossing) -> str:
        path, value = self._question.path, self._worded(crossing.value)
        below, above = self._claim(crossing.below), self._claim(crossing.above)
        if self._question.quantity.is_discrete:
            last, first = map(self._worded, crossing.interval)
            return f"Up to {path} {last}, {below}; from {first}, {above}."
        kind = "The answer jumps" if crossing.jump else "Break-even"
        return f"{kind} at {path} {value}: below it, {below}; above it, {above}."

    def _interval(self, crossing: Crossing) -> str:
        low, high = map(self._worded, crossing.interval)
        is_exact = all(reading.is_exact for reading in self._readings)
        if low != high:
            return f"{low} to {high}"
        return "exact" if is_exact else "within 0.1%"

    def _doubts(self) -> list[str]:
        lines = [
            f"{twin} has the times of {other} at both ends of the range, so they count as one."
            for twin, other in self._twins.items()
        ]
        for run in self._undecided:
            ends = dict.fromkeys(self._worded(each.value) for each in (run[0], run[-1]))
            place = f"{self._question.path} {' to '.join(ends)}"
            if all(math.isinf(min(each.scores.values())) for each in run):
                lines.append(f"At {place}, none gives everyone the contract in every replication.")
            elif all(each.winner is None for each in run):
                lines.append(f"At {place}, the best are tied.")
            else:
                lines.append(f"At {place}, it is too close to tell; more --replications may decide it.")
        return lines

    def _unfinished(self) -> list[str]:
        """Who stops short of the contract, and where runs fail most."""
        lines = []
        if self._short and self._question.rival_key:
            lines.append(not_counted(self._short))
        elif self._short:
            lines.append("The schedule stops short of the contract, which meets no deadline.")
        worst = min(self._points, key=lambda point: point.completed)
        if worst.completed < 1:
            whose = f" with {worst.name}" if worst.name else ""
            lines.append(
                f"Runs that fail count as endless: {format_percent(1 - worst.completed)} do{whose} "
                f"at {self._question.path} {self._worded(worst.value)}."
            )
            if self._without_finisher:
                lines.append(
                    f"Endless means cannot be compared. Judge each {self._question.rival_key} alone against "
                    "a --deadline, which allows for some failures."
                )
        return lines

    def _times_table(self) -> Table:
        """The times at the ends of the range, and at the first crossings."""
        question = self._question
        places = {question.low: self._worded(question.low)}
        for crossing in self._crossings[:_MOST_SENTENCES]:
            (low, high), words = crossing.interval, self._worded(crossing.value)
            if self._worded(low) != self._worded(high):
                places |= {low: self._worded(low), high: self._worded(high)}
            elif crossing.jump:
                places |= {low: f"just under {words}", high: f"just over {words}"}
            else:
                places[high] = words
        places[question.high] = self._worded(question.high)
        rows = [
            [words, *(format_ms(point.time_ms) for point in self._points if point.value == value)]
            for value, words in places.items()
        ]
        names = dict.fromkeys(point.name or self._statistic for point in self._points)
        caption = f"Time, as the {self._statistic}" if question.rival_key else ""
        return Table([question.path, *map(self._marked, names)], rows, caption=caption)

    def _warnings(self) -> list[Note]:
        return suspicious(self._notes)

    def _sections(self) -> list[Section]:
        facts = [self._setting, *self._doubts()]
        if self._question.rival_key and self._settings.deadline is not None:
            facts.append("They are compared by their means, so the deadline plays no part.")
        if not self._question.rival_key and self._question.path != "deadline":
            facts[0] += f", deadline {format_ms(self._settings.deadline)}"
        sections: list[Section] = [
            Lead([*self._lead(), *self._within_ranges(), *self._unfinished()]),
            Facts(facts),
        ]
        if self._crossings:
            header = [self._question.path, "95% interval", "below", "above", "the curves"]
            rows = [
                [self._worded(each.value), self._interval(each), each.below, each.above, _manner(each)]
                for each in self._crossings
            ]
            sections.append(Table(header, rows, left=len(header)))
        effort = f"{counted(len(self._readings), 'value')} were simulated, all on the same random numbers."
        return [*sections, self._times_table(), Facts([effort]), Notes(self._notes)]

    def _for_a_paper(self) -> Table:
        subject = f"The {self._statistic} time, by {self._question.path}"
        return standing_alone(self._times_table(), subject, self._ends)

    def _page(self) -> ReportPage:
        names = list(self._readings[0].scores)
        aim = f"do {listed(names)} break even" if self._question.rival_key else "is the deadline met"
        return ReportPage(
            question=f"At which {self._question.path} {aim}?",
            setting=self._setting,
            sections=self._sections(),
            figure_caption=f"The {self._statistic} time against {self._question.path}.",
            background=background(self._ends),
            command=self._call.text,
        )


def _manner(crossing: Crossing) -> str:
    return "jump" if crossing.jump else "meet"


def _shared(first: dict[str, Any], others: list[dict[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in first.items() if all(each.get(key) == value for each in others)}
