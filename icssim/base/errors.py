"""What bad input raises, and the wording that its messages share."""

import difflib
from collections.abc import Iterable

_CHOICES_LISTED = 30


class InputError(ValueError):
    """The input cannot be used. The message names the cause and the remedy."""


class UnusableError(InputError):
    """A choice that `all` offers, and that the scenario cannot use. Studies pass it over."""


class Notice(UserWarning):
    """Something that the user should know, though the work goes on."""


class DeadlockError(RuntimeError):
    """Some tasks wait for each other, so the run has no result."""


def suggest(given: str, choices: Iterable[str]) -> str:
    """Word the remedy for a name that is not among the choices."""
    known = list(choices)
    listed = ", ".join(known[:_CHOICES_LISTED]) + (", ..." if len(known) > _CHOICES_LISTED else "")
    close = difflib.get_close_matches(given[:100].lower(), known, n=1)
    return (f"did you mean {close[0]}? " if close else "") + f"Choose from: {listed}"
