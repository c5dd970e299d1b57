# Three of five sign in two rounds, as in FROST (RFC 9591). docs/protocols.md works through this scenario.
format: 1
name: threshold-signing
description: A phone gathers a signature from any three of a hardware wallet on BLE and four signers on the internet
notes:
  - "The times of FROST are assumed from the devices' published ECDSA times, by counting multiplications on the
    curve: two `create` for a signer's commitments, two `verify` for her share, and three `verify` to combine."
  - "Round two goes to all five, and any three shares do. FROST asks only the three whose commitments were chosen,
    and starts again if one of them fails, so it is slower where a signer fails or stalls between the rounds."
  - "A Raspberry Pi 4 stands in for the phone. Connections are opened for the run, but TLS, the
    card's reader and anyone's approval are left out."
algorithm: ecdsa-256
devices:
  phone: raspberry-pi-4
  wallet: nrf52840
  server: x86-server
  backup: x86-server
  gateway: raspberry-pi-b
  card: jcop4-j3r180
channel: internet
links:
  - {between: [phone, wallet], channel: ble-phone}
finish: combine
steps:
  # Round one: each signer commits to two nonces, which are points of 33 bytes.
  - {id: request, from: phone, to: all, bytes: 32}
  - {at: wallet, do: create, times: 2, after: request}
  - {id: wallet-commits, from: wallet, to: phone, bytes: 66}
  - {at: server, do: create, times: 2, after: request}
  - {id: server-commits, from: server, to: phone, bytes: 66}
  - {at: backup, do: create, times: 2, after: request}
  - {id: backup-commits, from: backup, to: phone, bytes: 66}
  - {at: gateway, do: create, times: 2, after: request}
  - {id: gateway-commits, from: gateway, to: phone, bytes: 66}
  - {at: card, do: create, times: 2, after: request}
  - {id: card-commits, from: card, to: phone, bytes: 66}
  # Round two: the message's hash and three numbered commitments go out, and shares of 32 bytes come back.
  - id: package
    from: phone
    to: all
    bytes: 326
    after: [wallet-commits, server-commits, backup-commits, gateway-commits, card-commits]
    need: 3
  - {at: wallet, do: verify, times: 2, after: [package, wallet-commits]}
  - {id: wallet-signs, from: wallet, to: phone, bytes: 32}
  - {at: server, do: verify, times: 2, after: [package, server-commits]}
  - {id: server-signs, from: server, to: phone, bytes: 32}
  - {at: backup, do: verify, times: 2, after: [package, backup-commits]}
  - {id: backup-signs, from: backup, to: phone, bytes: 32}
  - {at: gateway, do: verify, times: 2, after: [package, gateway-commits]}
  - {id: gateway-signs, from: gateway, to: phone, bytes: 32}
  - {at: card, do: verify, times: 2, after: [package, card-commits]}
  - {id: card-signs, from: card, to: phone, bytes: 32}
  - id: combine
    at: phone
    do: verify
    times: 3
    after: [wallet-signs, server-signs, backup-signs, gateway-signs, card-signs]
    need: 3
