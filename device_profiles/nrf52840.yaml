format: 1
name: nrf52840
group: microcontrollers
description: Nordic nRF52840, Cortex-M4 at 64 MHz, with its CryptoCell accelerator or in software
source: "wolfSSL (wolfSSL/wolfssl at 34c1d5c), the wolfCrypt benchmark on the nRF52840 with CryptoCell"
details:
  cryptocell: wolfCrypt on the accelerator; means of about 50 calls for P-256
  software: P-256 and X25519 in assembly on the core
power:
  busy: 9.6 mW
  idle: 4.5 uW
  radio: 14.1 mW
  radios: {nfc: unknown, lora: unknown, sms: unknown, ip: unknown}  # the figure is its 2.4 GHz radio's
  provenance: assumed
  source: >-
    data-sheet currents at 3 V, second-hand from embedwise's nRF52 power profiler and not checked against Nordic's
    own text: 3.2 mA for the core, 1.5 µA idle, and the mean of 4.8 mA sending and 4.6 mA receiving. The CryptoCell's
    own draw and the board's are left out
states:
  cryptocell:
    ecdsa-256: {keygen: 18.491 ms, create: 20.08 ms, verify: 21.417 ms, agree: 18.161 ms}
    rsa-2048:
      keygen: {mean: 9695 ms, source: "the same benchmark, a single call"}
      create: {mean: 428.25 ms, source: "the same benchmark, the mean of 4 calls"}
      verify: 3.052 ms
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 25.903 MiB/s"
      note: one block's share of a bulk rate; a single call also pays for its set-up
      hash: 0.002356 ms
  software:
    ecdsa-256:
      provenance: derived
      source: "Emill/P256-Cortex-M4: 327k, 375k and 976k cycles over 64 MHz"
      keygen: 5.109375 ms
      create: 5.859375 ms
      verify: 15.25 ms
    x25519:
      provenance: derived
      source: "Emill/X25519-Cortex-M4: 548,873 cycles for a scalar multiplication, over 64 MHz"
      keygen: 8.576141 ms
      agree: 8.576141 ms
    sha-256:
      provenance: assumed
      source: "wolfCrypt on the stm32f446: 64 bytes at 2.832 MiB/s, scaled from 168 to 64 MHz"
      note: one block's share of a bulk rate on another Cortex-M4
      hash: 0.05657 ms
