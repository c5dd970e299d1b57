format: 1
name: saved-board
source: made up, with the keys that release 1.1 added
provenance: assumed
power: {base: 5 mW, busy: 20 mW, idle: 1 mW, radio: 15 mW, radios: {lora: 100 mW}}
states:
  awake:
    ecdsa-256:
      create: {mean: 100 ms, power: 40 mW}
      verify: 200 ms
    ml-kem-512: {keygen: 4 ms, encapsulate: 5 ms, decapsulate: 6 ms, ciphertext_bytes: 800}
    sha-256: {hash: 1 ms}
  slow:
    ecdsa-256: {create: 300 ms, verify: 600 ms}
