"""What every profile says about itself."""

from collections.abc import Iterable

from pydantic import Field

from icssim.base.documents import FormatVersion, Model, key_of
from icssim.profiles.timing import Provenance
from icssim.profiles.uncertainty import Uncertain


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
    uncertain: dict[str, Uncertain] = Field(
        default={}, description="Plausible ranges by path, such as speed: 0.7..1 or delay: 0..15 ms."
    )

    def ranges_without(self, known: Iterable[str]) -> dict[str, Uncertain]:
        """Its ranges, once the numbers at these keys or paths are known."""
        keys = set(known)
        return {
            path: each
            for path, each in self.uncertain.items()
            if key_of(path).removeprefix("link.") not in keys
        }
