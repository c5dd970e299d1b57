# create = Table III's base time x Table II's outer ratio; verify = create x Table I's inner ratio.
# The report's ratios are those of the online-powered state, and serve for both states here.
format: 1
name: sony-ericsson-m600i
group: the papers' devices
description: Sony Ericsson M600i, 2006, ARM9 at 208 MHz, Bouncy Castle on Java ME
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table III times Tables I and II"
provenance: derived
states:
  online-powered:
    rsa-512:
      create: {mean: 55.6 ms, provenance: measured, source: "the report, Table III"}
      verify: 7.94524 ms
    rsa-768: {create: 176.808 ms, verify: 17.5747152 ms}
    rsa-1024: {create: 399.764 ms, verify: 31.0616628 ms}
    rsa-2048: {create: 2912.884 ms, verify: 114.7676296 ms}
    ecdsa-192:
      create: {mean: 2391 ms, provenance: measured, source: "the report, Table III"}
      verify: 3087.4983 ms
    ecdsa-239: {create: 3921.24 ms, verify: 5063.497212 ms}
    ecdsa-256: {create: 4638.54 ms, verify: 5989.746702 ms}
  fullload-unpowered:
    rsa-512:
      create: {mean: 74 ms, provenance: measured, source: "the report, Table III"}
      verify: 10.5746 ms
    rsa-768: {create: 235.32 ms, verify: 23.390808 ms}
    rsa-1024: {create: 532.06 ms, verify: 41.341062 ms}
    rsa-2048: {create: 3876.86 ms, verify: 152.748284 ms}
    ecdsa-192:
      create: {mean: 3142 ms, provenance: measured, source: "the report, Table III"}
      verify: 4057.2646 ms
    ecdsa-239: {create: 5152.88 ms, verify: 6653.913944 ms}
    ecdsa-256: {create: 6095.48 ms, verify: 7871.093324 ms}
