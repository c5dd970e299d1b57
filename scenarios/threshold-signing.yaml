# Three of five sign with FROST (RFC 9591). docs/protocols.md works through this scenario.
format: 1
name: threshold-signing
description: A phone gathers a signature from any three of a hardware wallet on BLE and four signers on the internet
notes:
  - "A Raspberry Pi 4 stands in for the phone. Connections are opened for the run, but TLS, the
    card's reader and anyone's approval are left out."
# The first party coordinates. A majority of the others sign, unless `set: {steps.threshold: 4}` says otherwise.
protocol: frost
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
