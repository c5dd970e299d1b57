"""A reader a format. Each module has a `NAME`, `recognises(found)` and `read(found)`."""

from icssim.base.files import PathLike, read_text
from icssim.base.tables import plain_lines
from icssim.measurements.findings import Findings
from icssim.measurements.readers import liboqs, mbedtls, openssl, ping, pqm4, raw_csv, wolfcrypt

_TOOLS = (openssl, wolfcrypt, mbedtls, liboqs, pqm4, ping)


def read_file(
    path: PathLike, clock_hz: float | None = None, implementations: tuple[str, ...] = ()
) -> Findings:
    """Everything in a file, whose format is told by its content. A log may hold several tools' output."""
    found = Findings(str(path), plain_lines(read_text(path)), clock_hz, implementations)
    if not found.text or found.text.isspace():
        raise found.error("is empty; save the measurements again")
    for reader in [raw_csv] if raw_csv.recognises(found) else _TOOLS:
        if reader.recognises(found):
            found.formats.append(reader.NAME)
            reader.read(found)
    if not found.formats:
        raw_csv.explain_header(found)
        raise found.error(
            f"unknown format; give the output of {', '.join(tool.NAME for tool in _TOOLS)} or l2ping, "
            f"or a CSV file with {raw_csv.LAYOUTS}"
        )
    if not found.readings:
        cause = ". It ".join(found.skip_reports()) or "holds no results"
        raise found.error(
            f"no usable row. Read as {found.formats[0]}, it {cause}. "
            "Give a file with signature or round-trip times"
        )
    return found
