format: 1
name: nokia-e50
description: Nokia E50, 2006, ARM-926 at 235 MHz, Bouncy Castle on Java ME
source: 'speed.1 0.4342 fitted by icssim 1.1.0 to the 1 runs in runs.csv; the rest is that of nokia-e50 (Stini,
  Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table III times Tables I and II)'
provenance: derived
states:
  online-powered:
    rsa-512:
      create: {mean: 104.3324 ms, provenance: derived, source: 'the report, Table III'}
      verify: 13.90751 ms
    rsa-768: {create: 331.7769 ms, verify: 33.17769 ms}
    rsa-1024: {create: 750.1498 ms, verify: 58.5867 ms}
    rsa-2048: {create: 5465.973 ms, verify: 212.6264 ms}
    ecdsa-192:
      create: {mean: 4659.258 ms, provenance: derived, source: 'the report, Table III'}
      verify: 6034.671 ms
    ecdsa-239: {create: 7641.183 ms, verify: 9896.861 ms}
    ecdsa-256: {create: 9038.961 ms, verify: 11707.26 ms}
  fullload-unpowered:
    rsa-512:
      create: {mean: 180.7967 ms, provenance: derived, source: 'the report, Table III'}
      verify: 24.1002 ms
    rsa-768: {create: 574.9336 ms, verify: 57.49336 ms}
    rsa-1024: {create: 1299.928 ms, verify: 101.5244 ms}
    rsa-2048: {create: 9471.94 ms, verify: 368.4585 ms}
    ecdsa-192:
      create: {mean: 8546.963 ms, provenance: derived, source: 'the report, Table III'}
      verify: 11070.03 ms
    ecdsa-239: {create: 14017.02 ms, verify: 18154.84 ms}
    ecdsa-256: {create: 16581.11 ms, verify: 21475.85 ms}
notes: ['there is only one time_ms for each of speed.1, so nothing checks the fit; add runs for intervals.']
