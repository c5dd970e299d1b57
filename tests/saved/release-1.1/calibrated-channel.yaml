format: 1
name: calibrated-channel
link:
  type: linear
  delay: 3 ms
  per_byte: 0.1 ms
  frame_bytes: 100
  per_frame: 4 ms
shared: per-sender
source: per_frame fitted by icssim 1.1.0 to the 2 runs in runs.csv; the rest is that of frames (no source given)
provenance: derived
