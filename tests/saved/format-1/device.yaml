format: 1
name: saved-phone
description: Uses every key and every form of duration
source: made up for this test
provenance: assumed
details: {library: none}
notes: [A note of the device.]
power: {busy: 700 mW, idle: 20 mW, radio: 90 mW, provenance: assumed, source: made up}
battery: 1000 mAh at 3.6 V
unsupported: {ecdsa: it has no such library}
states:
  steady:
    rsa-1024:
      note: A note of the algorithm.
      source: a source of the algorithm
      provenance: derived
      signature_bytes: 130
      public_key_bytes: 140
      keygen: {mean: 2 s, power: 1 W, provenance: measured, source: a source of the figure}
      sign: 300 ms
      verify: 20
      first: {create: 700 ms}
  varying:
    rsa-1024:
      keygen: {min: 1 s, mean: 2 s, max: 9 s}
      create: {mean: 300 ms, sd: 12 ms}
      verify: {min: 10 ms, median: 22 ms, mean: 20 ms}
      hash: {samples: [1, 2, 6 ms]}
      agree: {packed_samples: AAAAAAAA8D8AAAAAAAAIQA==}
