"""A table for a paper, as LaTeX or Markdown."""

import re
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_same_kind, printable, write_atomically
from icssim.reports.sections import Table

# A document that only begins with such a table does not match.
_WHOLE_FILES = {
    ".tex": rb"% Needs \\usepackage\{booktabs,graphicx\}(?>.*?\n\\end\{table\*?\})\s*\Z",
    ".md": rb"(\|[^\n]*\n)+\r?\n[^\n]*icssim \d[^\n]*\s*\Z",
}
_LETTERS_IN_A_COLUMN = 75  # a wider table would shrink below 7 pt, so it spans both columns of a page
_LATEX = {
    **{letter: "\\" + letter for letter in "&%$#_{}"},
    **{letter: "{" + letter + "}" for letter in "[]*`"},  # these mean something after \\ or !
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
}


def _one_line(text: object) -> str:
    return printable(" ".join(str(text).split()))


def _latex(text: object) -> str:
    escaped = _one_line(text).translate(str.maketrans(_LATEX))
    unjoined = re.sub("-(?=-)", "-{}", escaped)
    return re.sub(r"(?<!\S)-(?=\d)", "$-$", unjoined)


def _markdown(text: object) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", _one_line(text))


def markdown_table(table: Table, also_left: Container[int] = ()) -> str:
    """The grid of a table whose cells are Markdown already. `also_left` gives further columns of text."""
    is_left = (index < table.left or index in also_left for index in range(len(table.header)))
    rule = "|" + "".join(":---|" if left else "---:|" for left in is_left)
    header, *rows = ("| " + " | ".join(map(str, row)) + " |" for row in (table.header, *table.rows))
    return "\n".join([header, rule, *rows])


def _as_markdown(table: Table) -> str:
    header, *rows = (list(map(_markdown, row)) for row in (table.header, *table.rows))
    grid = markdown_table(Table(header, rows, table.left))
    return f"{grid}\n\n{_markdown(table.caption)} {_markdown(table.footer)}\n"


def check_table_path(path: PathLike) -> str:
    """The format that the name's ending gives."""
    suffix = Path(path).suffix.lower()
    if suffix not in _WHOLE_FILES:
        raise InputError(f"{path}: unknown table format; end the name in .tex or .md")
    check_same_kind(path, "a lone table as icssim writes them", _WHOLE_FILES[suffix])
    return suffix


def write_table(table: Table, path: PathLike) -> None:
    """Write the table, with all its text escaped for the format."""
    table = replace(table, caption=table.caption and table.caption.removesuffix(".") + ".")
    written = _as_latex(table) if check_table_path(path) == ".tex" else _as_markdown(table)
    write_atomically(path, written)


def _as_latex(table: Table) -> str:
    from jinja2 import Environment, PackageLoader, StrictUndefined

    templates = Environment(
        loader=PackageLoader("icssim.reports"),
        finalize=_latex,
        undefined=StrictUndefined,
        # LaTeX has its own uses for braces and percent signs.
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["unit_apart"] = lambda title: re.split(r" (?=\()", title)
    columns = zip((title.partition(" (")[0] for title in table.header), *table.rows, strict=True)
    letters = sum(2 + max(len(str(cell)) for cell in column) for column in columns)
    return templates.get_template("table.tex").render(table=table, is_wide=letters > _LETTERS_IN_A_COLUMN)
