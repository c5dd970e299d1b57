# The paper's tables hold signing times only. Verify times follow from energy over power, and so exist
# only for the standard build at 1024 and 160 bits. It gives no idle or radio power.
format: 1
name: nokia-n95
group: the papers' devices
description: Nokia N95 8GB, 332 MHz, Bouncy Castle on Java ME, as shipped and optimised
source: "Castiglione et al.: Engineering a Secure Mobile Messaging Framework, Tables 2 and 4"
details:
  method: the mean of 200 executions
  standard: the library as shipped
  mutable-integers: with a mutable BigInteger (the paper's ECDSA_OPT1 and RSA_OPT1)
  optimised: with window NAF and fixed-base windows as well (ECDSA_OPT2; RSA stays RSA_OPT1)
notes:
  - Power was measured in the standard build at 1024 and 160 bits, and serves for every size and build.
power:
  busy: 760 mW
  source: Castiglione et al., section 4.2, the whole phone while it signs with RSA or DSA
states:
  standard:
    rsa-1024:
      create: 236 ms
      verify:
        mean: 42.8571429 ms
        power: 700 mW
        provenance: derived
        source: Castiglione et al., section 4.2, 0.03 J over 0.70 W
    dsa-1024:
      create:
        mean: 197.368421 ms
        power: 760 mW
        provenance: derived
        source: Castiglione et al., section 4.2, 0.15 J over 0.76 W
      verify:
        mean: 294.117647 ms
        power: 680 mW
        provenance: derived
        source: Castiglione et al., section 4.2, 0.20 J over 0.68 W
    ecdsa-160:
      create: {mean: 1020 ms, power: 790 mW}
      verify:
        mean: 1597.4026 ms
        power: 770 mW
        provenance: derived
        source: Castiglione et al., section 4.2, 1.23 J over 0.77 W
    rsa-512: {create: 49 ms}
    rsa-704: {create: 86 ms}
    rsa-1536: {create: 735 ms}
    rsa-2048: {create: 1666 ms}
    rsa-3072: {create: 5503 ms}
    ecdsa-112: {create: {mean: 461 ms, power: 790 mW}}
    ecdsa-128: {create: {mean: 596 ms, power: 790 mW}}
    ecdsa-192: {create: {mean: 1651 ms, power: 790 mW}}
    ecdsa-224: {create: {mean: 2343 ms, power: 790 mW}}
    ecdsa-256: {create: {mean: 3096 ms, power: 790 mW}}
  mutable-integers:
    rsa-512: {create: 27 ms}
    rsa-704: {create: 63 ms}
    rsa-1024: {create: 164 ms}
    rsa-1536: {create: 499 ms}
    rsa-2048: {create: 1127 ms}
    rsa-3072: {create: 3588 ms}
    ecdsa-112: {create: {mean: 112 ms, power: 790 mW}}
    ecdsa-128: {create: {mean: 132 ms, power: 790 mW}}
    ecdsa-160: {create: {mean: 184 ms, power: 790 mW}}
    ecdsa-192: {create: {mean: 332 ms, power: 790 mW}}
    ecdsa-224: {create: {mean: 481 ms, power: 790 mW}}
    ecdsa-256: {create: {mean: 568 ms, power: 790 mW}}
  optimised:
    rsa-512: {create: 27 ms}
    rsa-704: {create: 63 ms}
    rsa-1024: {create: 164 ms}
    rsa-1536: {create: 499 ms}
    rsa-2048: {create: 1127 ms}
    rsa-3072: {create: 3588 ms}
    ecdsa-112: {create: {mean: 17 ms, power: 790 mW}}
    ecdsa-128: {create: {mean: 24 ms, power: 790 mW}}
    ecdsa-160: {create: {mean: 38 ms, power: 790 mW}}
    ecdsa-192: {create: {mean: 43 ms, power: 790 mW}}
    ecdsa-224: {create: {mean: 46 ms, power: 790 mW}}
    ecdsa-256: {create: {mean: 61 ms, power: 790 mW}}
