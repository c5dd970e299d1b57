format: 1
algorithm: ecdsa-256
devices: {wallet: ./device.yaml, phone: ./device.yaml, server: ./device.yaml}
states: {server: slow}
links:
  - {between: [wallet, phone], channel: ./frames.yaml}
  - {between: [wallet, server], channel: ./ip.yaml}
set: {links.1.delay: 7 ms, speed.phone.create: 2, power.base.wallet: 10 mW}
finish: checked
steps:
  - {id: ask-phone, from: wallet, to: phone, bytes: 150}
  - {at: phone, do: create}
  - {id: from-phone, from: phone, to: wallet, bytes: 64}
  - {id: ask-server, from: wallet, to: server, bytes: 150, after: []}
  - {at: server, do: create}
  - {id: from-server, from: server, to: wallet, bytes: 64}
  - {id: patience, wait: 20 s, after: []}
  - {id: checked, at: wallet, do: verify, after: [from-phone, from-server, patience], need: 1}
