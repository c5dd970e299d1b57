format: 1
name: saved-link
link: {type: linear, latency: 2 ms, per_byte: 0.5 ms}
