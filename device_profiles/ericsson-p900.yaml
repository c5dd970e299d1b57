format: 1
name: ericsson-p900
group: the papers' devices
description: Ericsson P900, Java ME, with the authors' own ECDSA and IAIK's RSA
source: "Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices (2004), Tables 1 to 3"
details:
  method: the first execution, then the mean of 20, by the phone's own clock
  curve: ecdsa-191 is the binary curve over GF(2^191) of ANSI X9.62, section J.2.1
states:
  default:
    ecdsa-191:
      multiply: 428 ms
      create: 418 ms
      verify: 854 ms
      precompute:
        mean: 418 ms
        provenance: assumed
        source: the whole of Tillich et al.'s signing time, which the point multiplication dominates
      finish:
        mean: 5 ms
        provenance: assumed
        source: Tillich et al. (section 4.2) say a few milliseconds, and give no figure
      first: {multiply: 578 ms, create: 453 ms, verify: 843 ms}
    rsa-1937:
      create: 2725 ms
      verify: 97 ms
      first: {create: 3703 ms, verify: 109 ms}
