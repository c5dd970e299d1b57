# Each time comes from whichever of the table's two columns, seconds or rate, has more digits.
format: 1
name: raspberry-pi-b
group: computers
description: Raspberry Pi Model B, OpenSSL 1.0.1e
source: "openssl speed, as published in rfinnie/jekyll-finnie at 7664327"
details:
  library: OpenSSL 1.0.1e, built in June 2014
power:
  busy: 2.5 W
  provenance: assumed
  source: >-
    the Raspberry Pi documentation's typical active current for a bare Model B, 500 mA at 5 V; it was not measured
    while signing
uncertain:
  speed:
    range: 0.7..1
    source: the spread that means hide under an operating system, as in the raw samples of x86-server and bouncy-castle-jvm
states:
  default:
    rsa-512: {create: 2.21435 ms, verify: 0.229121 ms}
    rsa-1024: {create: 11.254 ms, verify: 0.649224 ms}
    rsa-2048: {create: 73.529 ms, verify: 2.27531 ms}
    rsa-4096: {create: 535.789 ms, verify: 8.645 ms}
    dsa-512: {create: 2.23614 ms, verify: 2.3535 ms}
    dsa-1024: {create: 6.3 ms, verify: 7.022 ms}
    dsa-2048: {create: 22.053 ms, verify: 25.711 ms}
    ecdsa-160: {create: 1.75469 ms, verify: 5.8997 ms, agree: 4.98008 ms}
    ecdsa-192: {create: 2.1645 ms, verify: 8.35422 ms, agree: 6.60066 ms}
    ecdsa-224: {create: 2.74123 ms, verify: 10.627 ms, agree: 8.41751 ms}
    ecdsa-256: {create: 3.24992 ms, verify: 13.6612 ms, agree: 10.989 ms}
    ecdsa-384: {create: 6.50195 ms, verify: 31.348 ms, agree: 26.1097 ms}
    ecdsa-521: {create: 12.9702 ms, verify: 68.6 ms, agree: 56.7 ms}
    ecdsa-k163: {create: 4.71253 ms, verify: 17.0358 ms, agree: 8.21693 ms}
    ecdsa-k233: {create: 9.48767 ms, verify: 30.6748 ms, agree: 14.9031 ms}
    ecdsa-k283: {create: 14.0845 ms, verify: 56 ms, agree: 27.4725 ms}
    ecdsa-k409: {create: 35 ms, verify: 123.8 ms, agree: 61.1 ms}
    ecdsa-k571: {create: 84.5 ms, verify: 288.3 ms, agree: 142.7 ms}
    ecdsa-b163: {create: 4.6083 ms, verify: 18.1818 ms, agree: 8.84173 ms}
    ecdsa-b233: {create: 9.26784 ms, verify: 33.3 ms, agree: 16.4204 ms}
    ecdsa-b283: {create: 14.0845 ms, verify: 62.3 ms, agree: 30.6748 ms}
    ecdsa-b409: {create: 35 ms, verify: 140.1 ms, agree: 69.7 ms}
    ecdsa-b571: {create: 84.4 ms, verify: 329 ms, agree: 163.4 ms}
    sha-256: {hash: 0.0043735 ms}  # messages of 16 bytes
