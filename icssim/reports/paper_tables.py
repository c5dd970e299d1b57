"""A table for a paper, as LaTeX or Markdown."""

import re
from pathlib import Path

from icssim.base.errors import InputError
from icssim.base.files import PathLike, check_same_kind, printable, write_atomically
from icssim.reports.sections import Table

# A document that only begins with such a table does not match.
_WHOLE_FILES = {
    ".tex": rb"% Needs \\usepackage\{booktabs,graphicx\}(?>.*?\n\\end\{table\})\s*\Z",
    ".md": rb"(\|[^\n]*\n)+\r?\n[^\n]*icssim \d[^\n]*\s*\Z",
}
_TEMPLATES = {".tex": "table.tex", ".md": "table.md"}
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


_ESCAPES = {".tex": _latex, ".md": _markdown}


def check_table_path(path: PathLike) -> str:
    """The format that the name's ending gives."""
    suffix = Path(path).suffix.lower()
    if suffix not in _TEMPLATES:
        raise InputError(f"{path}: unknown table format; end the name in .tex or .md")
    check_same_kind(path, "a lone table as icssim writes them", _WHOLE_FILES[suffix])
    return suffix


def save_table(table: Table, path: PathLike) -> None:
    """Write the table. Every value that the template prints is escaped for its format."""
    from jinja2 import Environment, PackageLoader, StrictUndefined

    suffix = check_table_path(path)
    templates = Environment(
        loader=PackageLoader("icssim.reports"),
        finalize=_ESCAPES[suffix],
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
    write_atomically(path, templates.get_template(_TEMPLATES[suffix]).render(table=table))
