# After Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices, section 4.2.
# The precomputation is off the clock, but counts as CPU time, and as energy on a device that gives its power.
format: 1
name: precomputed-signature
description: A phone precomputes an ECDSA signature while its user types, and only finishes it on the clock
notes:
  - The message is assumed to be 100 bytes.
algorithm: ecdsa-191
devices: {signer: nokia-6600, verifier: ericsson-p900}
channel: bluetooth-600ms
steps:
  - {at: signer, do: precompute, offline: true}
  - {at: signer, do: finish}
  - {from: signer, to: verifier, carries: [100, signature]}
  - {at: verifier, do: verify}
