format: 1
name: stm32f446
group: microcontrollers
description: STM32F446, Cortex-M4 at 168 MHz, wolfCrypt
source: "wolfSSL (wolfSSL/wolfssl-examples at b41d12c), the wolfCrypt benchmark on the STM32F446 at 168 MHz"
states:
  default:
    ecdsa-256: {keygen: 8.85 ms, create: 13.064 ms, verify: 26.632 ms, agree: 18.667 ms}
    rsa-2048:
      create: {mean: 459 ms, source: "the same benchmark, the mean of 4 calls"}
      verify: 13.026 ms
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 2.832 MiB/s"
      note: one block's share of a bulk rate; a single call also pays for its set-up
      hash: 0.02155 ms
