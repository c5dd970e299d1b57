format: 1
name: calibrated-device
source: made up, with the keys that release 1.1 added
provenance: assumed
power:
  busy: 20 mW
  idle: 1 mW
  radio: 15 mW
  base: 28.1976 mW
  radios: {lora: 100 mW}
  source: base fitted by icssim 1.1.0 to the 2 runs in runs.csv; the rest is that of saved-board (made up, with
    the keys that release 1.1 added)
  provenance: derived
states:
  awake:
    ecdsa-256:
      create: {mean: 100 ms, power: 40 mW}
      verify: 200 ms
    ml-kem-512: {ciphertext_bytes: 800, keygen: 4 ms, encapsulate: 5 ms, decapsulate: 6 ms}
    sha-256: {hash: 1 ms}
  slow:
    ecdsa-256: {create: 300 ms, verify: 600 ms}
