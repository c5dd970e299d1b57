import math
from typing import Annotated, Any

import typer

from icssim.base.units import format_ms
from icssim.cli.app import JsonFlag, app
from icssim.cli.output import print_json, print_table, say

_COLUMNS = {
    "inner": "inner",
    "outer": "outer",
    "outer_base": "base",
    "cost_indicator": "cost ind.",
    "cost_indicator_ms": "stands for",
    "inter_algorithm": "inter-alg.",
    "inter_device": "inter-dev.",
    "prolongation_ms": "Eq. 1, 2",
    "semi_sequential_round_ms": "Eq. 4",
    "piggybacked_prolongation_ms": "Eq. 5",
}


@app.command("ratios", epilog="Example: icssim ratios nokia-e50 nokia-6300 --users 3 --prolongations 10")
def ratios_command(
    devices: Annotated[
        list[str] | None, typer.Argument(metavar="[DEVICE]...", help="By default, the report's four phones.")
    ] = None,
    users: Annotated[int, typer.Option(metavar="N", help="For the cost indicator and the equations.")] = 2,
    prolongations: Annotated[int, typer.Option(metavar="G", help="For the cost indicator and Eq. 3.")] = 1,
    state: Annotated[str | None, typer.Option(metavar="NAME", help="Only this state.")] = None,
    statistic: Annotated[str, typer.Option(metavar="NAME", help="median, mean or min.")] = "median",
    base: Annotated[
        str | None, typer.Option(metavar="ALGORITHM", help="Compare with this, not with the shortest key.")
    ] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="DEVICE", help="Compare with this device, not with the first.")
    ] = None,
    json: JsonFlag = False,
) -> None:
    """Print the report's ratios and equations for devices."""
    from icssim.analysis.ratio_table import ratios

    table = ratios(
        *devices or (),
        users=users,
        prolongations=prolongations,
        state=state,
        statistic=statistic.lower(),
        base=base,
        reference=reference,
    )
    if json:
        print_json(table.to_dict("records"))
        return
    for _, group in table.groupby(["device", "state"], sort=False):
        rows = group.to_dict("records")
        first = rows[0]
        say(f"{first['device']} ({first['state']})")
        print_table(["algorithm", "create", "verify", *_COLUMNS.values()], map(_cells, rows))
        say(
            f"inter-alg. is against {first['inter_algorithm_base']}, "
            f"inter-dev. against {first['inter_device_base']}"
        )
        say()
    say(f"Ratios of the {statistic}, for n = {users} users and g = {prolongations} prolongations.")
    say("Eq. 1 and 2 give a prolongation, Eq. 4 a semi-sequential round, Eq. 5 a prolongation on its ring.")
    say(f"Eq. 3: semi-sequential needs {table['signature_share'].iloc[0]:.1%} of the signatures.")


def _cells(row: dict[Any, Any]) -> list[str]:
    return [_cell(key, row[key]) for key in ("algorithm", "create_ms", "verify_ms", *_COLUMNS)]


def _cell(key: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if key.endswith("_ms"):
        return format_ms(value)
    return "unknown" if value is None or math.isnan(value) else f"{value:.4g}"
