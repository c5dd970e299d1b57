format: 1
name: dtls-raw-key
description: A DTLS 1.3 handshake with raw public keys between two nRF52840, over IEEE 802.15.4
notes:
  - The 10 messages were captured, and their bytes include the frames' headers (geonnave/edhoc-dtls-comparison).
  - The operations are assumed.
  - Measured were 259 ms and 7.88 mJ, on a board that drew a flat 30 mW; the profile has only its chip's power.
algorithm: ecdsa-256
devices: {client: nrf52840, server: nrf52840}
channel: ieee-802154
steps:
  - {at: client, do: keygen}
  - {from: client, to: server, bytes: 292}
  - {from: server, to: client, bytes: 204}
  - {from: client, to: server, bytes: 365}
  - {at: server, do: keygen}
  - {at: server, do: agree}
  - {at: server, do: create}
  - {from: server, to: client, bytes: 204}
  - {from: server, to: client, bytes: 71}
  - {from: server, to: client, bytes: 194}
  - {from: server, to: client, bytes: 168}
  - {from: server, to: client, bytes: 96}
  - {at: client, do: agree}
  - {at: client, do: verify}
  - {from: client, to: server, bytes: 96}
  - {from: server, to: client, bytes: 70}
