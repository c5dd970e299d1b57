"""What every profile says about itself."""

from icssim.base.documents import FormatVersion, Model
from icssim.profiles.timing import Provenance


class Described(Model):
    format: FormatVersion = 1
    name: str
    description: str = ""
    source: str = ""
    provenance: Provenance = "measured"
    """Applies to every figure that gives none of its own."""
    details: dict[str, str] = {}
    """The machine, library and method behind the measurements."""
    notes: tuple[str, ...] = ()
    """Appear in every result that uses this profile."""
