format: 1
name: siemens-s55
group: the papers' devices
description: Siemens S55, Java ME, with the authors' own ECDSA and IAIK's RSA
source: "Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices (2004), Tables 1 to 3"
details:
  method: the first execution, then the mean of 20, by the phone's own clock
  curve: ecdsa-191 is the binary curve over GF(2^191) of ANSI X9.62, section J.2.1
states:
  default:
    ecdsa-191:
      multiply: 17216 ms
      create: 18117 ms
      verify:
        mean: 35277 ms
        provenance: assumed
        source: Tillich et al. took no average over 30 s; their first execution stands in
      first: {multiply: 17135 ms, create: 18963 ms, verify: 35277 ms}
    rsa-1937:
      create:
        mean: 883602 ms
        provenance: assumed
        source: Tillich et al. took no average over 30 s; their first execution stands in
      verify: 30661 ms
      first: {create: 883602 ms, verify: 30094 ms}
