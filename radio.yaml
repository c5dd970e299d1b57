format: 1
name: radio
description: IEEE 802.15.4 at 2.4 GHz and 250 kbit/s, with acknowledged frames of 127 bytes
source: per_frame fitted by icssim 1.1.0 to the 2 runs in runs.csv; the rest is that of ieee-802154 (the standard's
  default timing for unslotted CSMA-CA on a quiet channel)
provenance: derived
link:
  type: linear
  per_byte: 0.032 ms
  frame_bytes: 127
  per_frame: 4.670422 ms
notes:
- 'Of ieee-802154, before the fit: A frame''s 127 bytes include the MAC''s and 6LoWPAN''s headers, about 30 bytes,
  so count those in your payloads.'
- 'Of ieee-802154, before the fit: The standard''s timing has no stack in it, and left two measured DTLS handshakes
  about 14% short.'
