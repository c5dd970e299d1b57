format: 1
name: nokia-6630
group: the papers' devices
description: Nokia 6630, a series 60 phone, Bouncy Castle on Java ME
source: "Limmer, Dressler, Gonzalez: Evaluation of real-time aspects of multiparty security on low-power mobile devices, section 4.2"
states:
  online:
    ecdsa-160:
      multiply: 2.9 s
      create: {mean: 2.9 s, provenance: derived, source: "Limmer et al., section 3.1: signing is one multiplication"}
      verify: {mean: 5.8 s, provenance: derived, source: "Limmer et al., section 3.1: verifying is two multiplications"}
      keygen: {mean: 2.9 s, provenance: derived, source: "Limmer et al., section 4.1: generating a key is one multiplication"}
