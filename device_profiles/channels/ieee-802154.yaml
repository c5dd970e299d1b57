format: 1
name: ieee-802154
description: IEEE 802.15.4 at 2.4 GHz and 250 kbit/s, with acknowledged frames of 127 bytes
source: the standard's default timing for unslotted CSMA-CA on a quiet channel
provenance: derived
details:
  per_frame: >-
    a mean backoff of 1.12 ms, 0.128 ms to assess the channel, 0.192 ms to turn to sending, 0.192 ms of preamble
    and length, 0.544 ms to turn and acknowledge, and a gap of 0.64 ms
notes:
  - A frame's 127 bytes include the MAC's and 6LoWPAN's headers, about 30 bytes, so count those in your payloads.
link: {type: linear, per_byte: 0.032 ms, frame_bytes: 127, per_frame: 2.816 ms}
uncertain:
  per_frame:
    range: 1.8..4.8 ms
    source: stacks in the measurements that `icssim validate --links` lists
