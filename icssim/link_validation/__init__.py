"""Holding the link models against times that were measured on real stacks and radios."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from icssim.base.notes import Note, texts
from icssim.link_validation.cases import CASES, MISSES, Tolerance
from icssim.link_validation.replay import Replayed, measured_rows, replay
from icssim.reports.answer import Answer
from icssim.reports.sections import Notes, Section, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FIGURES = {"median": "median", "nine_in_ten": "9 in 10", "largest": "largest"}


class LinkValidation(Answer):
    """Predicted against measured times. Errors are shares of the measured time."""

    def __init__(self, points: list[Replayed]) -> None:
        self._points = points

    @property
    def points(self) -> pd.DataFrame:
        """A row for each measured figure, with the prediction, its plausible range and its signed error."""
        return pd.DataFrame(self._point_rows())

    @property
    def errors(self) -> pd.DataFrame:
        """A row for each case and statistic, with its absolute errors and its verdict."""
        return pd.DataFrame(self._error_rows())

    @property
    def ranges(self) -> pd.DataFrame:
        """For each case with plausible ranges, and for `all`: how many points lie inside, and how wide."""
        return pd.DataFrame(self._range_rows())

    @property
    def passed(self) -> bool:
        """Whether every case is within its tolerance, apart from the misses that the notes explain."""
        return all(row["verdict"] != "miss" or row["case"] in MISSES for row in self._error_rows())

    @property
    def notes(self) -> list[str]:
        """The method, the causes of the misses, and the sources."""
        return texts(self._notes())

    def plot(self) -> "Figure":
        """Predicted against measured times, and their errors."""
        from icssim.link_validation.plot import link_validation_figure

        return link_validation_figure(self.points)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `validate --links --json` prints it."""
        return {
            "passed": self.passed,
            "errors": self._error_rows(),
            "ranges": self._range_rows(),
            "points": self._point_rows(),
            "notes": self.notes,
        }

    def __repr__(self) -> str:
        return repr(self.errors.drop(columns=["source", "tolerance"]))

    def _point_rows(self) -> list[dict[str, Any]]:
        return [point._asdict() | {"error": point.error} for point in self._points]

    def _range_rows(self) -> list[dict[str, Any]]:
        ranged = [point for point in self._points if point.high_ms]
        by_case = {case: [point for point in ranged if point.case == case] for case in CASES}
        return [_range_row(case, own) for case, own in (by_case | {"all": ranged}).items() if own]

    def _error_rows(self) -> list[dict[str, Any]]:
        errors: dict[str, dict[str, list[float]]] = {case: {} for case in CASES}
        for point in self._points:
            errors[point.case].setdefault(point.statistic, []).append(abs(point.error))
        return [
            _error_row(case, statistic, own)
            for case, by_statistic in errors.items()
            for statistic, own in by_statistic.items()
        ]

    def _notes(self) -> list[Note]:
        method = "Each figure is simulated as a scenario of steps. No constant was fitted to any of them."
        method += " The plausible ranges were chosen with them in sight."
        notes = [Note("method", "links", method)]
        missed = dict.fromkeys(row["case"] for row in self._error_rows() if row["verdict"] == "miss")
        notes += [Note("known-miss", "links", MISSES[case]) for case in missed if case in MISSES]
        sources = dict.fromkeys(case.source for case in CASES.values())
        return [*notes, Note("sources", "links", f"Measurements: {'; '.join(sources)}.")]

    def _sections(self) -> list[Section]:
        header = ["measurement", "statistic", "tolerance", "verdict", "points", *_FIGURES.values()]
        rows = [
            [
                CASES[row["case"]].title,
                row["statistic"],
                ", ".join(f"{_FIGURES[name]} {limit:.0%}" for name, limit in row["tolerance"].items()),
                row["verdict"] or "",
                row["points"],
                *(f"{row[f'{name}_error']:.1%}" for name in _FIGURES),
            ]
            for row in self._error_rows()
        ]
        caption = "Errors of the link models, against measured times"
        return [Table(header, rows, left=4, caption=caption), self._range_table(), Notes(self._notes())]

    def _range_table(self) -> Table:
        header = ["measurement", "points", "inside", "share", "farthest outside", "median width"]
        rows = [
            [
                CASES[row["case"]].title if row["case"] in CASES else "All",
                row["points"],
                row["inside"],
                f"{row['share_inside']:.0%}",
                f"{row['farthest_outside']:.1%}" if row["farthest_outside"] else "",
                f"{row['median_width']:.1f}",
            ]
            for row in self._range_rows()
        ]
        caption = "Measured times in their plausible ranges; a width is the high end over the low"
        return Table(header, rows, left=1, caption=caption)


def _range_row(case: str, points: list[Replayed]) -> dict[str, Any]:
    measured, low, high = np.array([(each.measured_ms, each.low_ms, each.high_ms) for each in points]).T
    outside = np.abs(np.clip(measured, low, high) / measured - 1)
    return {
        "case": case,
        "points": len(points),
        "inside": int(np.sum(outside == 0)),
        "share_inside": float(np.mean(outside == 0)),
        "farthest_outside": float(outside.max()),
        "median_width": float(np.median(high / low)),
    }


def _error_row(case: str, statistic: str, errors: list[float]) -> dict[str, Any]:
    figures = {
        "median": float(np.median(errors)),
        "nine_in_ten": float(np.quantile(errors, 0.9, method="inverted_cdf")),
        "largest": max(errors),
    }
    tolerance = CASES[case].tolerances.get(statistic, Tolerance())
    limits = {name: limit for name, limit in tolerance._asdict().items() if limit is not None}
    verdict = None
    if limits:
        verdict = "within" if all(figures[name] <= limit for name, limit in limits.items()) else "miss"
    return {
        "case": case,
        "statistic": statistic,
        "points": len(errors),
        **{f"{name}_error": error for name, error in figures.items()},
        "tolerance": limits,
        "verdict": verdict,
        "source": CASES[case].source,
    }


def validate_links(*, progress: Callable[[int, int], None] | None = None) -> LinkValidation:
    """Simulate every bundled measurement of a real link, and compare."""
    rows = measured_rows()
    points = []
    for done, (name, row) in enumerate(rows, 1):
        points += replay(name, row)
        if progress:
            progress(done, len(rows))
    return LinkValidation(points)
