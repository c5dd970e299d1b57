format: 1
name: phone-big
group: phones
description: The big cores of a current phone, Cortex-A720 at 2.6 GHz, OpenSSL 3
source: "eccbench (lelegard/eccbench at 32a8099), RESULTS.txt: one over the operations a second"
details:
  cores: 3, as in a Pixel 9 Pro; the phone's other cores are left out
notes:
  - The core was measured under Linux on a Cix P1 board, and is assumed to be as fast in a phone.
cores: 3
power:
  busy: 862 mW
  idle: 21.3 mW
  radios: {ble: 26.5 mW, ip: 971.5 mW}
  provenance: assumed
  source: >-
    one such core of a Pixel 9 Pro on CoreMark at 2.6 GHz, and all its cores idle at their lowest clock
    (kdrag0n/freqbench at ae0f083); the means of sending and receiving that a Pixel 4a declares for Bluetooth and
    Wi-Fi (LineageOS/android_device_google_sunfish at 3cfafaa). The screen and the rest of the phone are left out
uncertain:
  speed:
    range: 0.7..1
    source: the spread that means hide under an operating system, as in the raw samples of x86-server and bouncy-castle-jvm
states:
  default:
    ecdsa-256: {create: 0.02516 ms, verify: 0.08139 ms}
    ecdsa-384: {create: 0.2093 ms, verify: 0.4458 ms}
    ecdsa-521: {create: 0.3377 ms, verify: 0.612 ms}
    rsa-2048:
      source: &rsa "rsabench (lelegard/rsabench at f582014), with PSS"
      create: 1.138 ms
      verify: 0.03082 ms
    rsa-3072:
      source: *rsa
      create: 3.448 ms
      verify: 0.06593 ms
    rsa-4096:
      source: *rsa
      create: 7.752 ms
      verify: 0.1148 ms
    ml-dsa-44:
      source: &ml-dsa "pqcbench (lelegard/pqcbench at 708d013)"
      create:
        min: 0.3843 ms
        mean: 0.854 ms
        max: 5.124 ms
        provenance: assumed
        source: &retries "the mean is that of pqcbench (lelegard/pqcbench at 708d013); the spread of random retries, from 0.45 to 6 times it, is assumed"
      verify: 0.1716 ms
    ml-dsa-65:
      source: *ml-dsa
      create:
        min: 0.6098 ms
        mean: 1.355 ms
        max: 8.13 ms
        provenance: assumed
        source: *retries
      verify: 0.2624 ms
    ml-dsa-87:
      source: *ml-dsa
      create:
        min: 0.7212 ms
        mean: 1.603 ms
        max: 9.615 ms
        provenance: assumed
        source: *retries
      verify: 0.4088 ms
