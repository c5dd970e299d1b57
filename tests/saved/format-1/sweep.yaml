format: 1
schedule: all
users: 2..3
prolongations: [1, 4]
algorithm: rsa-1024
device: ./device.yaml
state: steady, varying
rtt: 100ms..300ms:200ms
replications: 100
