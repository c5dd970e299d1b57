format: 1
name: se050
group: cards and secure chips
description: NXP EdgeLock SE050, a secure element, driven by wolfCrypt on a Raspberry Pi
source: "wolfSSL (wolfSSL/wolfssl-examples at b41d12c), the wolfCrypt benchmark on the SE050: means of 4 to 10 calls"
notes:
  - Times include the commands over I2C, on a plain channel; an encrypted channel to the chip is not covered.
states:
  default:
    ecdsa-256: {keygen: 287.259 ms, create: 100.953 ms, verify: 100.998 ms, agree: 427.612 ms}
    rsa-2048:
      keygen: {mean: 7440.538 ms, source: "the same benchmark, a single call"}
      create: 212.942 ms
      verify: 113.271 ms
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 31.328 MiB/s"
      note: one block's share of a bulk rate, too high for I2C and so the host's; a single call also pays for its set-up
      hash: 0.001948 ms
