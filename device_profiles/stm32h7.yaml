format: 1
name: stm32h7
group: microcontrollers
description: STM32H7, Cortex-M7, wolfCrypt; an H753 at 480 MHz, and for ML-DSA an H7A at 280 MHz
source: "wolfSSL (wolfSSL/wolfssl at cd0301f), IDE/STM32Cube/STM32_Benchmarks.md"
details:
  h753-480mhz: wolfSSL 5.6.6 with assembly and both caches, without the crypto accelerator
  h7a-280mhz: means of 14 to 20 signatures, which is few for a call that retries at random
states:
  h753-480mhz:
    ecdsa-256: {keygen: 1.018 ms, create: 1.923 ms, verify: 3.486 ms, agree: 2.193 ms}
    ed25519: {keygen: 0.424 ms, create: 0.583 ms, verify: 1.16 ms}
    rsa-2048: {create: 72.857 ms, verify: 1.969 ms}
    x25519: {keygen: 0.899 ms, agree: 0.874 ms}
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 18.042 MiB/s"
      note: one block's share of a bulk rate; a single call also pays for its set-up
      hash: 0.003383 ms
  h7a-280mhz:
    ml-dsa-44:
      source: &ml-dsa "wolfSSL's pull request 7676, the wolfCrypt benchmark"
      keygen: 13.21 ms
      create:
        min: 23.04 ms
        mean: 51.2 ms
        max: 307.2 ms
        provenance: assumed
        source: &retries "the mean is that of wolfSSL's pull request 7676; the spread of random retries, from 0.45 to 6 times it, is assumed"
      verify: 13.66 ms
    ml-dsa-65:
      source: *ml-dsa
      keygen: 23.09 ms
      create:
        min: 24.25 ms
        mean: 53.9 ms
        max: 323.4 ms
        provenance: assumed
        source: *retries
      verify: 22.73 ms
    ml-dsa-87:
      source: *ml-dsa
      keygen: 38.77 ms
      create:
        min: 35.28 ms
        mean: 78.4 ms
        max: 470.4 ms
        provenance: assumed
        source: *retries
      verify: 38.62 ms
    sha-256:
      provenance: assumed
      source: "the H753's 64 bytes at 18.042 MiB/s, scaled from 480 to 280 MHz"
      note: one block's share of a bulk rate on another Cortex-M7
      hash: 0.005799 ms
