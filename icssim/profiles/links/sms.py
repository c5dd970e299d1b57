"""Binary SMS."""

import math
from typing import Literal

from icssim.base.documents import Milliseconds
from icssim.profiles.links.model import Frames, LinkModel, Transmission

_SINGLE_BYTES, _PART_BYTES = 140, 134


class Sms(LinkModel):
    """One part up to 140 bytes, else parts of 134 bytes, sent one after another."""

    type: Literal["sms"]
    per_part: Milliseconds

    def transmit(self, payload: int) -> Transmission:
        parts = 1 if payload <= _SINGLE_BYTES else math.ceil(payload / _PART_BYTES)
        return Transmission((Frames(parts, self.per_part),))
