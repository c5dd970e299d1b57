# create = Table III's base time x Table II's outer ratio; verify = create x Table I's inner ratio.
# The report's ratios are those of the online-powered state, and serve for both states here.
format: 1
name: nokia-e50
group: the papers' devices
description: Nokia E50, 2006, ARM-926 at 235 MHz, Bouncy Castle on Java ME
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table III times Tables I and II"
provenance: derived
states:
  online-powered:
    rsa-512:
      create: {mean: 45.3 ms, provenance: measured, source: "the report, Table III"}
      verify: 6.03849 ms
    rsa-768: {create: 144.054 ms, verify: 14.4054 ms}
    rsa-1024: {create: 325.707 ms, verify: 25.4377167 ms}
    rsa-2048: {create: 2373.267 ms, verify: 92.3200863 ms}
    ecdsa-192:
      create: {mean: 2023 ms, provenance: measured, source: "the report, Table III"}
      verify: 2620.1896 ms
    ecdsa-239: {create: 3317.72 ms, verify: 4297.110944 ms}
    ecdsa-256: {create: 3924.62 ms, verify: 5083.167824 ms}
  fullload-unpowered:
    rsa-512:
      create: {mean: 78.5 ms, provenance: measured, source: "the report, Table III"}
      verify: 10.46405 ms
    rsa-768: {create: 249.63 ms, verify: 24.963 ms}
    rsa-1024: {create: 564.415 ms, verify: 44.0808115 ms}
    rsa-2048: {create: 4112.615 ms, verify: 159.9807235 ms}
    ecdsa-192:
      create: {mean: 3711 ms, provenance: measured, source: "the report, Table III"}
      verify: 4806.4872 ms
    ecdsa-239: {create: 6086.04 ms, verify: 7882.639008 ms}
    ecdsa-256: {create: 7199.34 ms, verify: 9324.585168 ms}
