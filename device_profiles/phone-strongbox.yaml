format: 1
name: phone-strongbox
group: phones
description: A Pixel 8 that signs with a key in the Android Keystore, in its StrongBox chip
source: "keydroid (jenny-blessing/keydroid at cca0ef6), signing_data.csv: 10 calls, with its columns read as MiB and ns"
details:
  cores: one signature at a time is assumed
notes:
  - The Keystore makes only ordinary signatures, and cannot hold a share of a threshold key.
cores: 1
unsupported:
  frost: the Keystore makes only ordinary signatures
states:
  default:
    ecdsa-256:
      provenance: assumed
      note: the source names no algorithm, and signs 10 kB; a short message is quicker, and 1 MiB takes 9 s
      create:
        samples: [113.05, 146.88, 139.52, 161.26, 120.14, 160.40, 169.38, 161.09, 175.17, 180.42]
      verify:
        mean: 0.08139 ms
        source: verifying needs no secret, and is assumed to run in software as on phone-big
