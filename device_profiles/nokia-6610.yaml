format: 1
name: nokia-6610
group: the papers' devices
description: Nokia 6610, Java ME, with the authors' own ECDSA and IAIK's RSA
source: "Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices (2004), Tables 1 to 3"
details:
  method: the first execution, then the mean of 20, by the phone's own clock
  curve: ecdsa-191 is the binary curve over GF(2^191) of ANSI X9.62, section J.2.1
states:
  default:
    ecdsa-191:
      multiply: 2150 ms
      create: 2266 ms
      verify: 4449 ms
      first: {multiply: 2183 ms, create: 2294 ms, verify: 4382 ms}
    rsa-1937:
      create:
        mean: 74682 ms
        provenance: assumed
        source: Tillich et al. took no average over 30 s; their first execution stands in
      verify: 2488 ms
      first: {create: 74682 ms, verify: 2825 ms}
