"""A reader a format. Each has a `NAME`, `recognises(found)` and `read(found)`."""

from typing import Protocol

from icssim.base.files import PathLike, read_text
from icssim.base.headings import HEAD_CHARACTERS, HEAD_LINES
from icssim.base.tables import plain_lines
from icssim.measurements.findings import Findings
from icssim.measurements.readers import liboqs, mbedtls, openssl, ping, pqm4, tables, wolfcrypt
from icssim.measurements.readers.harnesses import HARNESSES
from icssim.measurements.readers.jmh import JMH

_TABLE_TO_TYPE = "algorithm,operation,time_ms\necdsa-256,sign,2.5\necdsa-256,verify,4.1"


class _Reader(Protocol):
    @property
    def NAME(self) -> str: ...  # noqa: N802

    def recognises(self, found: Findings) -> bool: ...

    def read(self, found: Findings) -> None: ...


TOOLS: tuple[_Reader, ...] = (openssl, wolfcrypt, mbedtls, liboqs, pqm4, *HARNESSES, JMH, ping)
UNDER_AN_OPERATING_SYSTEM = {tool.NAME for tool in TOOLS if tool in (openssl, liboqs, *HARNESSES, JMH)}
"""The others also run on bare boards, whose times hardly vary."""


def readers_of(found: Findings) -> list[_Reader]:
    """A tool's own reader goes before that of tables. A long table is never split into lines to find out."""
    opening = found
    if len(found.text) > HEAD_CHARACTERS:
        opening = Findings(found.path, "\n".join(found.text[:HEAD_CHARACTERS].split("\n")[:HEAD_LINES]))
    if tables.is_delimited(found) and not any(tool.recognises(opening) for tool in TOOLS):
        return [tables]
    if tools := [tool for tool in TOOLS if tool.recognises(found)]:
        return tools
    if tables.recognises(found):
        return [tables]
    return [ping] if ping.has_started(found) else []


def read_file(
    path: PathLike,
    clock_hz: float | None = None,
    implementations: tuple[str, ...] = (),
    unit: str | None = None,
) -> Findings:
    """Everything in a file, whose format is told by its content. A log may hold several tools' output."""
    found = Findings(str(path), plain_lines(read_text(path)), clock_hz, implementations, unit)
    if not found.text or found.text.isspace():
        raise found.error("is empty; save the measurements again")
    for reader in readers_of(found):
        found.formats.append(reader.NAME)
        reader.read(found)
    if not found.formats:
        cause = ": not one whole JSON document" if found.has_damaged_json else tables.what_is_missing(found)
        raise found.error(
            f"unknown format{cause}. icssim reads tables, and the whole output of "
            f"{', '.join(tool.NAME for tool in TOOLS)} and l2ping. "
            f"For anything else, type the times into a file like this:\n{_TABLE_TO_TYPE}"
        )
    return found
