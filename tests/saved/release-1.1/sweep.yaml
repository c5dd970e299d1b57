format: 1
schedule: [parallelized, star]
users: 3
prolongations: 2
algorithm: ecdsa-256
device: ./device.yaml
channel: ./frames.yaml
set:
  link.delay: [0 ms, 10 ms, 20 ms]
  speed: [1, 2]
replications: 100
