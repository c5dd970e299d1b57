# create = Table III's base time x Table II's outer ratio; verify = create x Table I's inner ratio.
# The report's ratios are those of the online-powered state, and serve for both states here.
format: 1
name: nokia-6300
group: the papers' devices
description: Nokia 6300, 2007, ARM9 at 238 MHz, Bouncy Castle on Java ME
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table III times Tables I and II"
provenance: derived
unsupported:
  ecdsa: the report (VII-A) found that ECDSA fails on this phone with an exception
states:
  online-powered:
    rsa-512:
      create: {mean: 115.3 ms, provenance: measured, source: "the report, Table III"}
      verify: 16.54555 ms
    rsa-768: {create: 366.654 ms, verify: 35.8587612 ms}
    rsa-1024: {create: 829.007 ms, verify: 62.5071278 ms}
    rsa-2048: {create: 6040.567 ms, verify: 228.9374893 ms}
  fullload-unpowered:
    rsa-512:
      create: {mean: 160.5 ms, provenance: measured, source: "the report, Table III"}
      verify: 23.03175 ms
    rsa-768: {create: 510.39 ms, verify: 49.916142 ms}
    rsa-1024: {create: 1153.995 ms, verify: 87.011223 ms}
    rsa-2048: {create: 8408.595 ms, verify: 318.6857505 ms}
