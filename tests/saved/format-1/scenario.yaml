format: 1
name: saved-scenario
description: Uses most keys of a contract signing
notes: [A note of the scenario.]
schedule: parallelized
users: 2
validity: 12 h
risk: 4 h
algorithm: RSA1024
devices: [./device.yaml, ./device.yaml]
states: [steady, steady]
channel: ./channel.yaml
loss: 0%
order: bounce-back
timing: lockstep
closing: true
cold_start: true
keygen: true
certificates: 0
envelope: 10
battery: 1 Wh
deadline: 10 s
quantile: p99
replications: 50
seed: 7
engine: auto
