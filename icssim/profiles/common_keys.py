"""What every profile says about itself."""

from pydantic import Field

from icssim.base.documents import FormatVersion, Model
from icssim.profiles.timing import Provenance


class Described(Model):
    """The keys that devices and channels share."""

    format: FormatVersion = 1
    name: str
    group: str = Field(
        default="", description="The heading under which `profile list` shows a bundled profile."
    )
    description: str = ""
    source: str = ""
    provenance: Provenance = Field(
        default="measured", description="Applies to every figure that gives none of its own."
    )
    details: dict[str, str] = Field(
        default={}, description="The machine, library and method behind the measurements."
    )
    notes: tuple[str, ...] = Field(default=(), description="Appear in every result that uses this profile.")
