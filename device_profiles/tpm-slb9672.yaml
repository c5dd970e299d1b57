format: 1
name: tpm-slb9672
group: cards and secure chips
description: Infineon OPTIGA SLB9672, a TPM 2.0, on SPI at 43 MHz
source: "wolfTPM (wolfSSL/wolfTPM at 68deab3), the benchmark in its README: means of about 1 s of calls"
notes:
  - A host usually verifies and hashes by itself, which is far quicker; here the TPM does everything.
states:
  default:
    ecdsa-256: {keygen: 135.96 ms, create: 35.62 ms, verify: 24.11 ms, agree: 65.95 ms}
    rsa-2048: {create: 77 ms, verify: 9.1 ms}
    sha-256:
      provenance: derived
      source: "the same benchmark: 64 bytes at 84.717 KiB/s"
      note: one block's share of a bulk rate; a single command to the TPM takes longer
      hash: 0.7378 ms
