format: 1
name: measured-machines
description: A server and two interpreted Java clients sign over Bluetooth LE, with times drawn from raw samples
schedule: semi-sequential
users: 3
prolongations: 10
algorithm: ecdsa-256
devices: [x86-server, bouncy-castle-jvm, bouncy-castle-jvm]
channel: ble-2m
