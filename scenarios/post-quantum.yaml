# To compare classical and post-quantum signatures over several links:
#   icssim sweep post-quantum --algorithm ecdsa-256,ml-dsa-44,falcon-512 --channel ble-1m,nfc-106,lora-sf7 -o pq.csv
format: 1
name: post-quantum
description: Two microcontrollers sign a day's contract with ML-DSA over Bluetooth Low Energy
schedule: parallelized
users: 2
validity: 24 h
risk: 4 h
algorithm: ml-dsa-44
device: cortex-m4
channel: ble-1m
