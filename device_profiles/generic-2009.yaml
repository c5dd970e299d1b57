format: 1
name: generic-2009
group: the papers' devices
description: The rounded phone behind the report's Table IV
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), the inputs of Table IV"
provenance: derived
states:
  online-powered:
    rsa-512: {create: 50 ms, verify: 7 ms}          # inner ratio 0.14, from section III-B
    rsa-1024: {create: 360 ms, verify: 28.8 ms}     # outer 7.2, inner 0.08
    rsa-2048: {create: 2650 ms, verify: 106 ms}     # outer 53, inner 0.04
    ecdsa-192: {create: 1750 ms, verify: 2275 ms}   # inner 1.30
    ecdsa-256: {create: 3325 ms, verify: 4322.5 ms} # outer 1.9, inner 1.30
