format: 1
name: dtls-certificate
description: A DTLS 1.3 handshake with certificates between two nRF52840, over IEEE 802.15.4
notes:
  - The 10 messages were captured, and their bytes include the frames' headers (geonnave/edhoc-dtls-comparison).
  - The operations are assumed.
  - Measured were 341 ms and 10.17 mJ, on a board that drew a flat 30 mW; the profile has only its chip's power.
algorithm: ecdsa-256
devices: {client: nrf52840, server: nrf52840}
channel: ieee-802154
steps:
  - {at: client, do: keygen}
  - {from: client, to: server, bytes: 280}
  - {from: server, to: client, bytes: 204}
  - {from: client, to: server, bytes: 353}
  - {at: server, do: keygen}
  - {at: server, do: agree}
  - {at: server, do: create}
  - {from: server, to: client, bytes: 204}
  - {from: server, to: client, bytes: 66}
  - {from: server, to: client, bytes: 1163}
  - {from: server, to: client, bytes: 169}
  - {from: server, to: client, bytes: 96}
  - {at: client, do: agree}
  - {at: client, do: verify}  # the certificate
  - {at: client, do: verify}  # the handshake's signature
  - {from: client, to: server, bytes: 96}
  - {from: server, to: client, bytes: 70}
