"""The result of a validation, and how it reads."""

from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

from icssim.base.notes import Note
from icssim.base.units import format_ms
from icssim.base.version import __version__
from icssim.reports.answer import Answer
from icssim.reports.sections import Facts, Notes, Section, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_RATIOS = ("inner", "outer", "cost_indicator")


@dataclass(frozen=True)
class Validation(Answer):
    """Errors are shares: the predicted time over the measured one, less one."""

    passed: bool
    """Whether every count is right, and every algorithm's median error is within the tolerance."""
    too_noisy: bool
    """Whether chance alone could have turned `passed` the other way."""
    tolerance: float
    median_error: float
    errors: list[dict[str, Any]]
    """For each algorithm, the median size of its cases' errors, and the size that chance could give it."""
    ratios: list[dict[str, Any]]
    cases: list[dict[str, Any]]
    claims: list[dict[str, Any]]
    method: dict[str, Any]
    notes: list[str]
    """The texts of `_notes`."""
    _notes: tuple[Note, ...] = field(default=(), repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as `validate --json` prints it."""
        described = asdict(self)
        del described["_notes"]
        return described | {"version": __version__}

    def _sections(self) -> list[Section]:
        return _sections_of(self)

    def _for_a_paper(self) -> Table:
        table = super()._for_a_paper()
        return replace(
            table, caption=f"{table.caption}, on {self.method['machine']} with {self.method['library']}"
        )

    def plot(self) -> "Figure":
        """The ratios beside the report's, predicted against measured times, and the errors."""
        import pandas as pd

        from icssim.realcrypto.validate.validation_plot import validation_figure

        return validation_figure(pd.DataFrame(self.ratios), pd.DataFrame(self.cases), self.tolerance)


def _sections_of(result: Validation) -> list[Section]:
    """The machine, the ratios, the cases, the report's claims, and the verdict."""
    method = result.method
    errors = [
        [row["algorithm"], f"{row['median_error']:.1%}", f"{row['noise']:.1%}"] for row in result.errors
    ]
    return [
        Facts([f"{method['machine']}, {method['library']}, {method['clock']}"]),
        _ratios(result),
        _cases(result),
        Table(
            ["status", "section", "claim", "measured"],
            [_claim_row(claim) for claim in result.claims],
            left=4,
            caption="The report's claims on this machine",
        ),
        Table(["algorithm", "median error", "by chance, up to"], errors),
        Facts([_verdict(result)]),
        Notes(result._notes),
    ]


def _figure(number: float | None) -> str:
    if number is None:
        return "-"
    return f"{number:.0f}" if number >= 99.95 else f"{number:#.3g}"


def _ratios(result: Validation) -> Table:
    rows = []
    for row in result.ratios:
        cells = [row["algorithm"], row["base"], format_ms(row["create_ms"]), format_ms(row["verify_ms"])]
        for key in _RATIOS:
            low, high = map(_figure, row[f"{key}_ci95"])
            is_base = key == "outer" and row["algorithm"] == row["base"]
            cells.append("base" if is_base else f"{_figure(row[key])} ({low}-{high})")
            cells.append(_figure(row[f"report_{key}"]))
        rows.append([*cells, format_ms(row["cost_indicator_ms"])])
    titles = [title for key in _RATIOS for title in (key.replace("_", " "), "report")]
    users, prolongations = result.method["cost_indicator_users"], result.method["prolongations"]
    return Table(
        ["algorithm", "base", "create", "verify", *titles, "cost"],
        rows,
        left=2,
        caption="Ratios of median calls, with 95% intervals, beside the report's",
        footer=f"The cost indicator is for {users} users and {prolongations} prolongations, "
        "in creations with the row's base.\n"
        "The cost is the time that it stands for; compare families by that.",
    )


def _cases(result: Validation) -> Table:
    prolongations, runs = result.method["prolongations"], result.method["runs"]
    calls, chains = {"signs": "sign_calls", "verifies": "verify_calls"}, ""
    footer = "Calls are shown as counted/formula. The formula's time is from median calls, with no waiting."
    if result.method["prolong_by"] == "hash-chain":
        calls, chains = calls | {"hashes": "hash_calls"}, " by hash chain"
    if any(case["formula_ms"] is None for case in result.cases):
        footer += "\nWithout a closed form, the calls are held against the model's."
    rows = [
        [
            *(case[key] for key in ("algorithm", "schedule", "users")),
            *(f"{case[key]}/{case[f'formula_{key}']}" for key in calls.values()),
            "-" if case["formula_ms"] is None else format_ms(case["formula_ms"]),
            *(format_ms(case[key]) for key in ("predicted_ms", "measured_ms")),
            f"{case['error']:+.1%}",
        ]
        for case in result.cases
    ]
    return Table(
        ["algorithm", "schedule", "users", *calls, "formula", "predicted", "measured", "error"],
        rows,
        left=2,
        caption=f"A run of {prolongations} prolongations{chains}, the mean of {runs}",
        footer=footer,
    )


def _claim_row(claim: dict[str, Any]) -> list[str]:
    values = sorted(claim["values"].values())
    span = " to ".join(dict.fromkeys(map(_figure, values[:1] + values[-1:])))
    evidence = f"{claim['figure']}: {span}" if values else "needs other cases"
    return [claim["status"], claim["section"], claim["claim"], evidence]


def _verdict(result: Validation) -> str:
    verdict = "Passed" if result.passed else "Failed"
    doubt = ", but the machine is too noisy to judge" if result.too_noisy else ""
    return (
        f"{verdict} at a tolerance of {100 * result.tolerance:.4g}% for each algorithm{doubt}. "
        f"The median error over all cases is {result.median_error:.1%}."
    )
