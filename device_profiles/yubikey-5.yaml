format: 1
name: yubikey-5
group: cards and secure chips
description: YubiKey 5 NFC, a security key, signing with PIV for a laptop
source: "Jsign (ebourg/jsign at 232a8a8), jsign-benchmark/README.md: means of 10 rounds, with firmware 5.1.2"
notes:
  - >-
    The key makes only ordinary signatures, and cannot hold a share of a threshold key. Times include the host's
    commands, but neither a touch nor the check of the PIN, which takes 9 ms.
cores: 1
unsupported:
  frost: the key makes only ordinary signatures
states:
  default:
    ecdsa-256:
      create: 71.572 ms
      verify:
        mean: 0.03559 ms
        provenance: assumed
        source: &host "the key cannot verify, so its host is assumed to, as fast as laptop-m3"
    ecdsa-384:
      create: 118.563 ms
      verify:
        mean: 0.2234 ms
        provenance: assumed
        source: *host
    rsa-2048:
      create: 138.491 ms
      verify:
        mean: 0.01088 ms
        provenance: assumed
        source: *host
