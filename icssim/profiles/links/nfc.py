"""NFC-A."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from icssim.profiles.links.model import Frames, LinkModel, Transmission, fragments, one_of
from icssim.profiles.uncertainty import Uncertain

_GAP_MS = 0.0864
_OVERHEAD_BYTES = 3


class Nfc(LinkModel):
    """NFC-A. Each chained frame gets a 3-byte reply, and a gap follows every frame."""

    type: Literal["nfc"]
    kbit_per_s: Annotated[int, one_of(106, 212, 424, 848)]
    frame_bytes: Annotated[int, Field(ge=16, le=4096)] = Field(
        default=256,
        description="The longest frame, of which 3 bytes are overhead. ISO/IEC 14443 allows up to 4,096.",
    )

    usual_ranges: ClassVar[dict[str, Uncertain]] = {
        "delay": Uncertain(range="0..20 ms", source="readers' pauses in transactions sniffed with a Proxmark")
    }

    def frame_ms(self, length: int) -> float:
        """The airtime of a frame of this many bytes."""
        return (9 * length + 2) * 128 / (13.56 * (self.kbit_per_s // 106)) / 1000

    def transmit(self, payload: int) -> Transmission:
        full, last = fragments(payload, self.frame_bytes - _OVERHEAD_BYTES)
        chained_ms = self.frame_ms(self.frame_bytes) + self.frame_ms(_OVERHEAD_BYTES) + 2 * _GAP_MS
        last_ms = self.frame_ms(last + _OVERHEAD_BYTES) + _GAP_MS
        return Transmission((Frames(full, chained_ms), Frames(1, last_ms)))
