format: 1
name: esp32
group: microcontrollers
description: Espressif ESP32 (WROOM-32) at 240 MHz, wolfCrypt with the chip's accelerators or in software
source: "wolfSSL (wolfSSL/wolfssl at 04f980f), wolfcrypt/src/port/Espressif/README.md"
details:
  library: wolfCrypt with its portable big numbers, on ESP-IDF 3.3
  method: means of 2 to 4 calls, and of 16 to 20 for verifying with RSA
notes:
  - The accelerators do not speed up ECDSA in this build of wolfCrypt; other libraries may be much faster.
power:
  busy: 162 mW
  idle: 46.5 mW
  provenance: assumed
  source: >-
    at 3.3 V: the middle of the 30 to 68 mA that the ESP32 data sheet 3.5 gives for 240 MHz with the radio off, and
    the 14.1 mA of modem sleep in ESP-IDF's BLE power-save example (espressif/esp-idf at 066e04a). Of the radio
    that gives only a peak of 231 mA, so its power is left unknown
states:
  accelerated:
    ecdsa-256: {keygen: 273 ms, create: 275.25 ms, verify: 546 ms, agree: 272.25 ms}
    rsa-2048: {create: 264.75 ms, verify: 50.85 ms}
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 15.234 MiB/s"
      note: one block's share of a bulk rate; a single call also pays for its set-up
      hash: 0.004007 ms
  software:
    ecdsa-256: {keygen: 275.25 ms, create: 277.75 ms, verify: 549.5 ms, agree: 274.5 ms}
    rsa-2048: {create: 1244 ms, verify: 66 ms}
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 1.747 MiB/s"
      note: one block's share of a bulk rate; a single call also pays for its set-up
      hash: 0.03494 ms
