format: 1
name: raspberry-pi-4
group: computers
description: Raspberry Pi 4 Model B, Cortex-A72 at 1.8 GHz, OpenSSL 3 and mldsa-native
source: "eccbench (lelegard/eccbench at c515cd8), RESULTS.txt: one over the operations a second"
power:
  busy: 6.12 W
  idle: 3.06 W
  provenance: assumed
  source: >-
    the Raspberry Pi documentation's 1.2 A under stress and 0.6 A idle at 5.1 V, with a monitor, a keyboard and
    Ethernet (raspberrypi/documentation at 025e1ad); signing on one core draws less than the stress test
uncertain:
  speed:
    range: 0.7..1
    source: the spread that means hide under an operating system, as in the raw samples of x86-server and bouncy-castle-jvm
states:
  default:
    ecdsa-256: {create: 0.1127 ms, verify: 0.2923 ms}
    ecdsa-384: {create: 0.8953 ms, verify: 2.088 ms}
    rsa-2048:
      source: "rsabench (lelegard/rsabench at f582014), RESULTS.txt, with PSS"
      create: 9.174 ms
      verify: 0.2589 ms
    ml-dsa-44:
      provenance: derived
      source: &ml-dsa "mldsa-native (pq-code-package/mldsa-native at 0015bcd): cycles in April 2025, over 1.8 GHz"
      keygen: 0.1678 ms
      create:
        min: 0.2337 ms
        mean: 0.5194 ms
        max: 3.116 ms
        provenance: assumed
        source: &retries "the mean is that of mldsa-native (pq-code-package/mldsa-native at 0015bcd); the spread of random retries, from 0.45 to 6 times it, is assumed"
      verify: 0.1817 ms
    ml-dsa-65:
      provenance: derived
      source: *ml-dsa
      keygen: 0.31 ms
      create:
        min: 0.3817 ms
        mean: 0.8483 ms
        max: 5.09 ms
        provenance: assumed
        source: *retries
      verify: 0.2972 ms
    ml-dsa-87:
      provenance: derived
      source: *ml-dsa
      keygen: 0.4806 ms
      create:
        min: 0.4936 ms
        mean: 1.097 ms
        max: 6.582 ms
        provenance: assumed
        source: *retries
      verify: 0.4961 ms
