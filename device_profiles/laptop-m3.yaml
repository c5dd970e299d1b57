format: 1
name: laptop-m3
group: computers
description: A laptop's Apple M3 at 4.05 GHz, OpenSSL 3.6 on macOS
source: "eccbench (lelegard/eccbench at 32a8099), RESULTS.txt: one over the operations a second"
details:
  cores: its 4 performance cores; the 4 efficiency cores are left out
cores: 4
uncertain:
  speed:
    range: 0.7..1
    source: the spread that means hide under an operating system, as in the raw samples of x86-server and bouncy-castle-jvm
states:
  default:
    ecdsa-256: {create: 0.01226 ms, verify: 0.03559 ms}
    ecdsa-384: {create: 0.1036 ms, verify: 0.2234 ms}
    ecdsa-521: {create: 0.1521 ms, verify: 0.2835 ms}
    rsa-2048:
      source: &rsa "rsabench (lelegard/rsabench at 0112250), with PSS"
      create: 0.4005 ms
      verify: 0.01088 ms
    rsa-3072:
      source: *rsa
      create: 1.151 ms
      verify: 0.02321 ms
    rsa-4096:
      source: *rsa
      create: 2.577 ms
      verify: 0.0394 ms
    ml-dsa-44:
      source: &ml-dsa "pqcbench (lelegard/pqcbench at 5fdb87e)"
      create:
        min: 0.1187 ms
        mean: 0.2638 ms
        max: 1.583 ms
        provenance: assumed
        source: &retries "the mean is that of pqcbench (lelegard/pqcbench at 5fdb87e); the spread of random retries, from 0.45 to 6 times it, is assumed"
      verify: 0.05122 ms
    ml-dsa-65:
      source: *ml-dsa
      create:
        min: 0.1924 ms
        mean: 0.4275 ms
        max: 2.565 ms
        provenance: assumed
        source: *retries
      verify: 0.07913 ms
    ml-dsa-87:
      source: *ml-dsa
      create:
        min: 0.2249 ms
        mean: 0.4998 ms
        max: 2.999 ms
        provenance: assumed
        source: *retries
      verify: 0.1255 ms
