# create = Table III's base time x Table II's outer ratio; verify = create x Table I's inner ratio.
# The report's ratios are those of the online-powered state, and serve for both states here.
format: 1
name: nokia-5800xm
group: the papers' devices
description: Nokia 5800 XpressMusic, 2008, ARM11 at 369 MHz, Bouncy Castle on Java ME
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table III times Tables I and II"
provenance: derived
states:
  online-powered:
    rsa-512:
      create: {mean: 48.7 ms, provenance: measured, source: "the report, Table III"}
      verify: 7.10046 ms
    rsa-768: {create: 154.866 ms, verify: 15.9821712 ms}
    rsa-1024: {create: 350.153 ms, verify: 27.4519952 ms}
    rsa-2048: {create: 2551.393 ms, verify: 101.0351628 ms}
    ecdsa-192:
      create: {mean: 1706.5 ms, provenance: measured, source: "the report, Table III"}
      verify: 2191.4873 ms
    ecdsa-239: {create: 2798.66 ms, verify: 3594.039172 ms}
    ecdsa-256: {create: 3310.61 ms, verify: 4251.485362 ms}
  fullload-unpowered:
    rsa-512:
      create: {mean: 67 ms, provenance: measured, source: "the report, Table III"}
      verify: 9.7686 ms
    rsa-768: {create: 213.06 ms, verify: 21.987792 ms}
    rsa-1024: {create: 481.73 ms, verify: 37.767632 ms}
    rsa-2048: {create: 3510.13 ms, verify: 139.001148 ms}
    ecdsa-192:
      create: {mean: 2489.5 ms, provenance: measured, source: "the report, Table III"}
      verify: 3197.0159 ms
    ecdsa-239: {create: 4082.78 ms, verify: 5243.106076 ms}
    ecdsa-256: {create: 4829.63 ms, verify: 6202.210846 ms}
