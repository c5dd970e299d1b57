format: 1
name: optiga-trust-m
group: cards and secure chips
description: Infineon OPTIGA Trust M V3, a secure element, on I2C at 400 kHz
source: "Infineon, OPTIGA Trust M data sheet 3.70, table 18: approximate times, without hashing"
details:
  conditions: 3.3 V, and no limit on the current; limited to 9 mA, the chip has about 60% of this speed
notes:
  - >-
    The chip throttles repeated signing, which this profile cannot express. Each use of a stored key raises a
    counter that falls by one in each quiet 5 s. From 128 on the chip delays its calls, by 5 s at 255, so a run
    with more signatures than that, or soon after another, is far slower than shown.
power:
  busy: 70 mW
  idle: 0.231 mW
  provenance: assumed
  source: the data sheet's typical 14 mA at 5 V, and 70 µA asleep at 3.3 V; the host and its radio are left out
states:
  default:
    ecdsa-256: {keygen: 55 ms, create: 65 ms, verify: 85 ms, agree: 60 ms}
    rsa-2048: {keygen: 2900 ms, create: 310 ms, verify: 40 ms}
    sha-256:
      provenance: derived
      source: "the same data sheet: 64 bytes at 15 kB/s"
      note: one block's share of a bulk rate; a single command to the chip takes longer
      hash: 4.267 ms
