format: 1
name: phone-little
group: phones
description: The little cores of a current phone, Cortex-A520 at 1.8 GHz, OpenSSL 3
source: "eccbench (lelegard/eccbench at 32a8099), RESULTS.txt: one over the operations a second"
details:
  cores: 4, as in a Pixel 9 Pro; the phone's other cores are left out
notes:
  - The core was measured under Linux on a Cix P1 board, and is assumed to be as fast in a phone.
cores: 4
power:
  busy: 176 mW
  idle: 21.3 mW
  radios: {ble: 26.5 mW, ip: 971.5 mW}
  provenance: assumed
  source: >-
    one such core of a Pixel 9 Pro on CoreMark at 1.85 GHz, and all its cores idle at their lowest clock
    (kdrag0n/freqbench at ae0f083); the means of sending and receiving that a Pixel 4a declares for Bluetooth and
    Wi-Fi (LineageOS/android_device_google_sunfish at 3cfafaa). The screen and the rest of the phone are left out
uncertain:
  speed:
    range: 0.7..1
    source: the spread that means hide under an operating system, as in the raw samples of x86-server and bouncy-castle-jvm
states:
  default:
    ecdsa-256: {create: 0.1443 ms, verify: 0.3682 ms}
    ecdsa-384: {create: 1.245 ms, verify: 2.591 ms}
    ecdsa-521: {create: 1.992 ms, verify: 3.774 ms}
    rsa-2048:
      source: &rsa "rsabench (lelegard/rsabench at d623c4a), with PSS"
      create: 5.814 ms
      verify: 0.1666 ms
    rsa-3072:
      source: *rsa
      create: 17.54 ms
      verify: 0.3463 ms
    rsa-4096:
      source: *rsa
      create: 39.14 ms
      verify: 0.5984 ms
    ml-dsa-44:
      source: &ml-dsa "pqcbench (lelegard/pqcbench at 708d013)"
      create:
        min: 1.216 ms
        mean: 2.703 ms
        max: 16.22 ms
        provenance: assumed
        source: &retries "the mean is that of pqcbench (lelegard/pqcbench at 708d013); the spread of random retries, from 0.45 to 6 times it, is assumed"
      verify: 0.5297 ms
    ml-dsa-65:
      source: *ml-dsa
      create:
        min: 2.009 ms
        mean: 4.464 ms
        max: 26.79 ms
        provenance: assumed
        source: *retries
      verify: 0.7994 ms
    ml-dsa-87:
      source: *ml-dsa
      create:
        min: 2.273 ms
        mean: 5.051 ms
        max: 30.3 ms
        provenance: assumed
        source: *retries
      verify: 1.238 ms
