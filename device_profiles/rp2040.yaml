format: 1
name: rp2040
group: microcontrollers
description: Raspberry Pi RP2040, Cortex-M0+ at 133 MHz, with ML-DSA and ML-KEM from PQClean and the rest from Mbed TLS
source: "Chhetri (rojinc/pqc-cortex-m0-benchmark at 4dc5f3d), README.md and results/raw"
details:
  method: 100 signatures for ML-DSA, and 30 calls for Mbed TLS
power:
  busy: 79.2 mW
  provenance: assumed
  source: about 24 mA at 3.3 V, which the same study takes from the data sheet; it was not measured
states:
  default:
    ecdsa-256:
      keygen: 83.64 ms
      create: {min: 92.06 ms, mean: 92.6 ms, max: 93.17 ms}
      verify: {min: 321.17 ms, mean: 321.36 ms, max: 321.55 ms}
      agree:
        mean: 224.9 ms
        provenance: derived
        source: "the same study's 617.0 ms for both sides with their keys, halved, less one key generation"
    rsa-2048:
      provenance: assumed
      note: the study timed decrypting and encrypting, which stand in for signing and verifying
      create: 3393 ms
      verify: 139.7 ms
    ml-dsa-44:
      keygen: 39.83 ms
      create: {min: 70.1 ms, mean: 158.9 ms, max: 541.7 ms}
      verify: 43.98 ms
    ml-dsa-65:
      keygen: 68.42 ms
      create: {min: 107.5 ms, mean: 256.6 ms, max: 1027.2 ms}
      verify: 72.21 ms
    ml-dsa-87:
      keygen: 114.29 ms
      create: {min: 168.5 ms, mean: 355.2 ms, max: 1174.2 ms}
      verify: 120.23 ms
    ml-kem-512: {keygen: 9.945 ms, encapsulate: 11.531 ms, decapsulate: 14.233 ms}
    ml-kem-768: {keygen: 16.02 ms, encapsulate: 18.58 ms, decapsulate: 22.016 ms}
    ml-kem-1024: {keygen: 25.181 ms, encapsulate: 28.097 ms, decapsulate: 32.45 ms}
