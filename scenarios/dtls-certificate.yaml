format: 1
name: dtls-certificate
description: A DTLS 1.3 handshake with certificates between two nRF52840
notes:
  - The 10 messages and 2701 bytes were measured (geonnave/edhoc-dtls-comparison); their split and the operations are assumed.
  - The measurement was over 802.15.4. BLE stands in for it until `icssim calibrate` gives you a channel.
algorithm: ecdsa-256
devices: {client: nrf52840, server: nrf52840}
channel: ble-1m
steps:
  - {at: client, do: keygen}
  - {from: client, to: server, bytes: 271}
  - {from: server, to: client, bytes: 270}
  - {from: client, to: server, bytes: 270}
  - {at: server, do: keygen}
  - {at: server, do: agree}
  - {at: server, do: create}
  - {from: server, to: client, bytes: 270}
  - {from: server, to: client, bytes: 270}
  - {from: server, to: client, bytes: 270}
  - {from: server, to: client, bytes: 270}
  - {from: server, to: client, bytes: 270}
  - {at: client, do: agree}
  - {at: client, do: verify}  # the certificate
  - {at: client, do: verify}  # the handshake's signature
  - {from: client, to: server, bytes: 270}
  - {from: server, to: client, bytes: 270}
