# Try a post-quantum card with --device cortex-m4 --algorithm ml-dsa-44, and a faster link with --channel nfc-424.
format: 1
name: contactless-tap
description: A card answers a gate's challenge, and the gate checks the answer and the certificate, within 300 ms
notes:
  - Powering up and selecting the card are left out.
algorithm: ecdsa-256
devices: {card: nrf52840, gate: nrf52840}
channel: nfc-106
deadline: 300 ms
steps:
  - {from: gate, to: card, bytes: 32}
  - {at: card, do: create}
  - {from: card, to: gate, carries: [signature, certificate]}
  - {at: gate, do: verify, times: 2}
