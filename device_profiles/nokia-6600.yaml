format: 1
name: nokia-6600
group: the papers' devices
description: Nokia 6600, Java ME, with the authors' own ECDSA and IAIK's RSA
source: "Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices (2004), Tables 1 to 3"
details:
  method: the first execution, then the mean of 20, by the phone's own clock
  curve: ecdsa-191 is the binary curve over GF(2^191) of ANSI X9.62, section J.2.1
states:
  default:
    ecdsa-191:
      multiply: 720 ms
      create: 763 ms
      verify: 1247 ms
      precompute:
        mean: 763 ms
        provenance: assumed
        source: the whole of Tillich et al.'s signing time, which the point multiplication dominates
      finish:
        mean: 5 ms
        provenance: assumed
        source: Tillich et al. (section 4.2) say a few milliseconds, and give no figure
      first: {multiply: 984 ms, create: 860 ms, verify: 1266 ms}
    rsa-1937:
      create: 4077 ms
      verify: 139 ms
      first: {create: 7125 ms, verify: 157 ms}
