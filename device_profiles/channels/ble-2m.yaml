format: 1
name: ble-2m
description: Bluetooth Low Energy at 2 Mbit/s, 251-byte packets, 50 ms interval, unencrypted
source: packet times as in the Zephyr controller
provenance: derived
link: {type: ble, phy: 2, packet_bytes: 251, interval: 50 ms}
