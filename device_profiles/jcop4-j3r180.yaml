format: 1
name: jcop4-j3r180
group: cards and secure chips
description: NXP JCOP4 J3R180, a Java Card smart card
source: "JCAlgTest (crocs-muni/jcalgtest_results at 76b01cf), javacard/Profiles/performance/fixed"
details:
  method: 250 calls on a message of 256 bytes, and 10 key generations; RSA with a CRT key
notes:
  - Times are those of the card's own calls; the commands to and from a reader belong to the channel.
states:
  default:
    # The ranges of signing and verifying are under 1% and may be those of batches, so the means stand alone.
    ecdsa-256:
      keygen: {min: 25 ms, mean: 26.8 ms, max: 31 ms}
      create: 31.96 ms
      verify: 30.22 ms
    ecdsa-384: {create: 45.33 ms, verify: 47.58 ms}
    rsa-2048:
      keygen: {min: 596 ms, mean: 5225 ms, max: 17320 ms}
      create: 60.68 ms
      verify: 11.02 ms
    sha-256:
      provenance: assumed
      note: the time for 256 bytes stands in for that of one block, which is shorter
      hash: 7.92 ms
