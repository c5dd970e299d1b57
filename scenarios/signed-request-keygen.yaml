# After Xuan, Du, Chen: Comparison Research on Digital Signature Algorithms in Mobile Web Services.
# As they recommend, the client signs with ECDSA and verifies with RSA. --algorithm changes what it signs with.
format: 1
name: signed-request-keygen
description: A client generates a key, signs a request to a web service, and verifies the signed response
notes:
  - Xuan times only the client. The service is assumed to answer in 100 ms, and each body to be 1000 bytes.
algorithm: ecdsa-160
devices: {client: wtk-emulator, service: wtk-emulator}  # the service runs no operation of its profile
channel: gsm-2s
steps:
  - {at: client, do: keygen}
  - {at: client, do: create}
  - {from: client, to: service, carries: [1000, signature, public-key]}
  - {wait: 100 ms}
  - {from: service, to: client, carries: [1000, signature], algorithm: rsa-1024}
  - {at: client, do: verify, algorithm: rsa-1024}
