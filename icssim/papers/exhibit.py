"""One figure or table of the results page."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from matplotlib.figure import Figure


@dataclass(frozen=True)
class Exhibit:
    name: str
    """The stem of its files."""
    title: str
    text: str
    """Markdown: the setting, and what the figures say."""
    table: pd.DataFrame
    """Every number behind it, written as CSV."""
    draw: Callable[[], Figure] | None = None
    summary: pd.DataFrame | None = None
    """A short table for the page."""
