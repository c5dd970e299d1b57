"""The command line: parse flags, call a study, print."""

import io
import sys

from icssim.base.errors import InputError
from icssim.base.files import protecting_inputs
from icssim.cli.startup import importing, register_commands


def main() -> None:
    """Run the command in `sys.argv`. Bad input, and a system that refuses, give a message and exit 2."""
    with importing():
        from icssim.cli.app import app
        from icssim.cli.output import drop_unwritten_output, notices_as_warnings, status

        register_commands(sys.argv[1:])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may have letters that the terminal lacks
    try:
        with notices_as_warnings(), protecting_inputs():
            app(prog_name="icssim")
    except (InputError, OSError) as error:
        drop_unwritten_output()
        status(f"error: {error}")
        sys.exit(2)
