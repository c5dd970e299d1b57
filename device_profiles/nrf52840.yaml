format: 1
name: nrf52840
description: Nordic nRF52840, Cortex-M4 at 64 MHz, with its CryptoCell accelerator or in software
source: "wolfSSL (wolfSSL/wolfssl at 34c1d5c), the wolfCrypt benchmark on the nRF52840 with CryptoCell"
details:
  cryptocell: wolfCrypt on the accelerator; means of about 50 calls for P-256
  software: P-256 in assembly on the core
power:
  busy: 9.6 mW
  radio: 14.1 mW
  radios: {nfc: unknown, lora: unknown, sms: unknown, ip: unknown}  # the figure is its 2.4 GHz radio's
  provenance: assumed
  source: >-
    data-sheet currents at 3 V, second-hand from embedwise's nRF52 power profiler and not checked against Nordic's
    own text: 3.2 mA for the core, and the mean of 4.8 mA sending and 4.6 mA receiving. The CryptoCell's own draw
    and the board's are left out
states:
  cryptocell:
    ecdsa-256: {keygen: 18.491 ms, create: 20.08 ms, verify: 21.417 ms, agree: 18.161 ms}
    rsa-2048:
      keygen: {mean: 9695 ms, source: "the same benchmark, a single call"}
      create: {mean: 428.25 ms, source: "the same benchmark, the mean of 4 calls"}
      verify: 3.052 ms
  software:
    ecdsa-256:
      provenance: derived
      source: "Emill/P256-Cortex-M4: 327k, 375k and 976k cycles over 64 MHz"
      keygen: 5.109375 ms
      create: 5.859375 ms
      verify: 15.25 ms
