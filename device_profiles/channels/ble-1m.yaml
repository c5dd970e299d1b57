format: 1
name: ble-1m
description: Bluetooth Low Energy at 1 Mbit/s, 251-byte packets, 50 ms interval, unencrypted
source: packet times as in the Zephyr controller
provenance: derived
link: {type: ble, phy: 1, packet_bytes: 251, interval: 50 ms}
