from typing import Annotated

import typer

from icssim.cli.app import app
from icssim.cli.output import print_json


@app.command("schema", epilog="Example: icssim schema scenario > scenario.json")
def schema_command(
    kind: Annotated[str, typer.Argument(help="scenario, sweep, device, channel or schedule.")],
) -> None:
    """Print the JSON Schema of a file format."""
    from icssim.scenario.starter import json_schema

    print_json(json_schema(kind.lower()))
