format: 1
name: dtls-raw-key
description: A DTLS 1.3 handshake with raw public keys between two nRF52840
notes:
  - The 10 messages and 1760 bytes were measured (geonnave/edhoc-dtls-comparison); their split and the operations are assumed.
  - The measurement was over 802.15.4. BLE stands in for it until `icssim calibrate` gives you a channel.
algorithm: ecdsa-256
devices: {client: nrf52840, server: nrf52840}
channel: ble-1m
steps:
  - {at: client, do: keygen}
  - {from: client, to: server, bytes: 176}
  - {from: server, to: client, bytes: 176}
  - {from: client, to: server, bytes: 176}
  - {at: server, do: keygen}
  - {at: server, do: agree}
  - {at: server, do: create}
  - {from: server, to: client, bytes: 176}
  - {from: server, to: client, bytes: 176}
  - {from: server, to: client, bytes: 176}
  - {from: server, to: client, bytes: 176}
  - {from: server, to: client, bytes: 176}
  - {at: client, do: agree}
  - {at: client, do: verify}
  - {from: client, to: server, bytes: 176}
  - {from: server, to: client, bytes: 176}
