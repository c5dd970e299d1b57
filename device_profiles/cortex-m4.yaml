# The post-quantum times are those of:
#   icssim profile import benchmarks.csv --clock 24MHz --implementation m4f,m4fspeed,clean -o cortex-m4.yaml
# A count whose minimum or maximum equals its mean to seven digits is a constant.
format: 1
name: cortex-m4
group: microcontrollers
description: Arm Cortex-M4 at 24 MHz, with ML-DSA, Falcon, SLH-DSA, ML-KEM, ECDSA and X25519
source: "pqm4 (mupq/pqm4 at cc2c1b9), benchmarks.csv: cycles over 24 MHz"
provenance: derived
details:
  clock: 24 MHz
  implementations: m4f for ML-DSA and Falcon, m4fspeed for ML-KEM, and clean for SPHINCS+
  executions: 1,000 for ML-DSA, and 10 for the others
notes:
  - Times are cycle counts at 24 MHz, without flash wait states; scaling them to a faster clock is optimistic.
power:
  busy: 15 mW
  provenance: assumed
  source: >-
    another chip at another clock: in Saarinen's pqps, an STM32F411 at 96 MHz draws 60 mW while it signs with
    P-256, and 30 to 114 mW over all algorithms. The 60 mW are scaled to 24 MHz, which keeps the energy of a cycle
states:
  24mhz:
    ecdsa-256:
      source: "Emill/P256-Cortex-M4: 327k, 375k and 976k cycles over 24 MHz"
      note: the cycles of ECDSA were counted on another Cortex-M4, the nRF52840
      keygen: 13.625 ms
      create: 15.625 ms
      verify: 40.66667 ms
    ml-dsa-44:
      keygen: {min: 57.48542 ms, mean: 59.41771 ms, max: 61.10537 ms}
      create: {min: 75.52321 ms, mean: 164.2967 ms, max: 708.7152 ms}
      verify: {min: 59.19742 ms, mean: 59.23429 ms, max: 59.26508 ms}
    ml-dsa-65:
      keygen: {min: 104.764 ms, mean: 104.8336 ms, max: 104.8939 ms}
      create: {min: 121.5956 ms, mean: 258.0488 ms, max: 1083.693 ms}
      verify: {min: 100.6295 ms, mean: 100.6643 ms, max: 100.6971 ms}
    ml-dsa-87:
      keygen: {min: 174.5195 ms, mean: 178.1608 ms, max: 180.844 ms}
      create: {min: 203.363 ms, mean: 331.1408 ms, max: 1223.234 ms}
      verify: {min: 174.6609 ms, mean: 174.7127 ms, max: 174.7604 ms}
    falcon-512:
      source: "pqm4's fndsa_provisional-512: cycles over 24 MHz"
      keygen: {min: 2409.379 ms, mean: 2820.556 ms, max: 3397.613 ms}
      create: {min: 928.34 ms, mean: 936.2369 ms, max: 941.4393 ms}
      verify: {min: 16.26533 ms, mean: 16.53954 ms, max: 16.93971 ms}
    falcon-1024:
      source: "pqm4's fndsa_provisional-1024: cycles over 24 MHz"
      keygen: {min: 8147.343 ms, mean: 12858.69 ms, max: 31811.81 ms}
      create: {min: 2006.593 ms, mean: 2013.381 ms, max: 2016.613 ms}
      verify: {min: 32.6085 ms, mean: 33.07733 ms, max: 33.29925 ms}
    slh-dsa-sha2-128f:
      provenance: assumed
      source: "pqm4's sphincs-sha2-128f-simple: cycles over 24 MHz"
      note: &sphincs pqm4 has no SLH-DSA, so SPHINCS+, from which it was standardised, stands in
      keygen: {min: 655.9566 ms, mean: 655.9579 ms, max: 655.9582 ms}
      create: 15357.3 ms
      verify: {min: 890.4111 ms, mean: 913.4845 ms, max: 935.6965 ms}
    slh-dsa-sha2-128s:
      provenance: assumed
      source: "pqm4's sphincs-sha2-128s-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 41988.81 ms
      create: 319064.9 ms
      verify: {min: 301.1871 ms, mean: 311.3247 ms, max: 324.9131 ms}
    slh-dsa-sha2-192f:
      provenance: assumed
      source: "pqm4's sphincs-sha2-192f-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: {min: 982.0922 ms, mean: 982.0927 ms, max: 982.094 ms}
      create: 27766.6 ms
      verify: {min: 1461.994 ms, mean: 1477.414 ms, max: 1498.915 ms}
    slh-dsa-sha2-192s:
      provenance: assumed
      source: "pqm4's sphincs-sha2-192s-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 62902.29 ms
      create: 643837.1 ms
      verify: {min: 539.4671 ms, mean: 562.2856 ms, max: 595.9677 ms}
    slh-dsa-sha2-256f:
      provenance: assumed
      source: "pqm4's sphincs-sha2-256f-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: {min: 2607.647 ms, mean: 2607.648 ms, max: 2607.649 ms}
      create: 57407.03 ms
      verify: {min: 1524.969 ms, mean: 1554.275 ms, max: 1585.75 ms}
    slh-dsa-sha2-256s:
      provenance: assumed
      source: "pqm4's sphincs-sha2-256s-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 41710.03 ms
      create: 596925.1 ms
      verify: {min: 791.081 ms, mean: 818.2147 ms, max: 838.8366 ms}
    slh-dsa-shake-128f:
      provenance: assumed
      source: "pqm4's sphincs-shake-128f-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 2104.376 ms
      create: 49267.61 ms
      verify: {min: 2858.138 ms, mean: 2937.576 ms, max: 2983.565 ms}
    slh-dsa-shake-128s:
      provenance: assumed
      source: "pqm4's sphincs-shake-128s-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 134641.7 ms
      create: 1023071 ms
      verify: {min: 956.756 ms, mean: 1015.282 ms, max: 1061.268 ms}
    slh-dsa-shake-192f:
      provenance: assumed
      source: "pqm4's sphincs-shake-192f-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: {min: 3120.44 ms, mean: 3120.441 ms, max: 3120.442 ms}
      create: 80737.09 ms
      verify: {min: 4218.084 ms, mean: 4304.408 ms, max: 4373.748 ms}
    slh-dsa-shake-192s:
      provenance: assumed
      source: "pqm4's sphincs-shake-192s-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 199731.3 ms
      create: 1796430 ms
      verify: {min: 1392.215 ms, mean: 1459.434 ms, max: 1512.501 ms}
    slh-dsa-shake-256f:
      provenance: assumed
      source: "pqm4's sphincs-shake-256f-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 8337.955 ms
      create: 167772.2 ms
      verify: {min: 4422.456 ms, mean: 4516.442 ms, max: 4652.037 ms}
    slh-dsa-shake-256s:
      provenance: assumed
      source: "pqm4's sphincs-shake-256s-simple: cycles over 24 MHz"
      note: *sphincs
      keygen: 133412.4 ms
      create: 1590654 ms
      verify: {min: 2134.365 ms, mean: 2204.674 ms, max: 2249.156 ms}
    ml-kem-512:
      keygen: {min: 16.34212 ms, mean: 16.35096 ms, max: 16.35892 ms}
      encapsulate: {min: 16.27796 ms, mean: 16.28671 ms, max: 16.29471 ms}
      decapsulate: {min: 17.83146 ms, mean: 17.84029 ms, max: 17.84821 ms}
    ml-kem-768:
      keygen: {min: 26.62983 ms, mean: 26.754 ms, max: 27.12929 ms}
      encapsulate: {min: 27.32437 ms, mean: 27.44808 ms, max: 27.82371 ms}
      decapsulate: {min: 29.36908 ms, mean: 29.49279 ms, max: 29.86842 ms}
    ml-kem-1024:
      keygen: {min: 42.28654 ms, mean: 42.45733 ms, max: 42.78892 ms}
      encapsulate: {min: 42.81058 ms, mean: 42.98188 ms, max: 43.31433 ms}
      decapsulate: {min: 45.41237 ms, mean: 45.58367 ms, max: 45.91613 ms}
    x25519:
      provenance: derived
      source: "Emill/X25519-Cortex-M4: 548,873 cycles for a scalar multiplication, over 24 MHz"
      keygen: 22.86971 ms
      agree: 22.86971 ms
    sha-256:
      provenance: assumed
      source: "wolfCrypt on the stm32f446: 64 bytes at 2.832 MiB/s, scaled from 168 to 24 MHz"
      note: one block's share of a bulk rate on another Cortex-M4
      hash: 0.1509 ms
