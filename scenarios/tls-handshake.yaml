# A server's first window is 10 segments, or 14,480 bytes. To see the round trip that a longer flight costs:
#   icssim sweep tls-handshake --algorithm ecdsa-256,rsa-2048,ml-dsa-44,ml-dsa-65,ml-dsa-87
format: 1
name: tls-handshake
description: A TLS 1.3 handshake with a chain of two certificates, from connecting until the client may send
notes:
  - The bytes besides certificates and signature are those of OpenSSL 3.6 with the key exchange X25519MLKEM768.
  - The key exchange's computing is left out; it is the same for every signature algorithm.
algorithm: ml-dsa-44
devices: {client: x86-server, server: x86-server}
channel: internet
steps:
  - {from: client, to: server, bytes: 1449}
  - {at: server, do: create}
  - {from: server, to: client, carries: [1487, certificate, certificate, signature]}
  - {at: client, do: verify, times: 3}
