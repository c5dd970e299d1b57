format: 1
schedule: parallelized
users: 2
prolongations: 5
prolong_by: hash-chain
timing: first-come
algorithm: ecdsa-256
device: ./device.yaml
rtt: 10 ms
