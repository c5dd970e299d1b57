format: 1
algorithm: rsa-1024
devices: {card: ./device.yaml, gate: ./device.yaml}
channel: ./link.yaml
steps:
  - {at: card, do: keygen, offline: true}
  - {from: gate, to: card, bytes: 32, id: challenge}
  - {wait: 5 ms, after: []}
  - {at: card, do: create, after: challenge, algorithm: rsa-1024}
  - {from: card, to: all, carries: [signature, public-key, 10], reply: 4}
  - {at: gate, do: verify, times: 2}
