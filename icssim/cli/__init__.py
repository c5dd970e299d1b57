"""The command line: parse flags, call a study, print."""

import importlib
import io
import pkgutil
import sys

from icssim.base.errors import InputError
from icssim.base.files import printable
from icssim.cli import commands
from icssim.cli.app import app

for _module in pkgutil.iter_modules(commands.__path__):
    importlib.import_module(f"{commands.__name__}.{_module.name}")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may have letters that the terminal lacks
    try:
        app(prog_name="icssim")
    except InputError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
