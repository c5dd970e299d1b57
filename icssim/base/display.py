"""How results show in a notebook's cell."""

from collections.abc import Sequence
from html import escape
from typing import Any


def tables_html(*tables: Any, heading: str = "", notes: Sequence[str] = ()) -> str:
    """Each table is a DataFrame, or a list of rows as dicts."""
    import pandas as pd

    frames = [pd.DataFrame(table).dropna(axis="columns", how="all") for table in tables]
    parts = [f"<p>{escape(heading)}</p>"] if heading else []
    parts += [frame.to_html(index=False, float_format="{:.6g}".format, na_rep="") for frame in frames]
    if notes:
        parts.append("<ul>" + "".join(f"<li>{escape(note)}</li>" for note in notes) + "</ul>")
    return "".join(parts)
