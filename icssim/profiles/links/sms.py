"""Binary SMS."""

import math
from typing import Literal

from icssim.base.documents import Milliseconds
from icssim.base.errors import InputError
from icssim.profiles.links.model import Frames, LinkModel, Transmission

_SINGLE_BYTES, _PART_BYTES = 140, 134
_MOST_PARTS = 255  # 3GPP TS 23.040, 9.2.3.24.1, counts them in one byte


class Sms(LinkModel):
    """One part up to 140 bytes, else up to 255 parts of 134 bytes, sent one after another."""

    type: Literal["sms"]
    per_part: Milliseconds

    def transmit(self, payload: int) -> Transmission:
        parts = 1 if payload <= _SINGLE_BYTES else math.ceil(payload / _PART_BYTES)
        if parts > _MOST_PARTS:
            raise InputError(
                f"a message has {payload:,} bytes, and an SMS holds at most {_MOST_PARTS * _PART_BYTES:,} in "
                f"its {_MOST_PARTS} parts; send smaller messages, or use another channel"
            )
        return Transmission((Frames(parts, self.per_part),))
