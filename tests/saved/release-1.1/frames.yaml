format: 1
link: {type: linear, per_byte: 0.1 ms, frame_bytes: 100, per_frame: 2 ms, delay: 3 ms}
shared: per-sender
