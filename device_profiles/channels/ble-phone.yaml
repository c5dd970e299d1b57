format: 1
name: ble-phone
description: Bluetooth Low Energy to a phone at 2 Mbit/s, 251-byte packets, 5 packets every 30 ms, unencrypted
source: >-
  an interval that iOS allows, which takes multiples of 15 ms by Apple's Accessory Design Guidelines, and a
  typical cap; each phone chooses its own
provenance: assumed
link: {type: ble, phy: 2, packet_bytes: 251, interval: 30 ms, packets_per_interval: 5}
uncertain:
  per_frame:
    range: 0..30 ms
    source: &phones phones in the measurements that `icssim validate --links` lists
  packets_per_interval: {range: 4..none, source: *phones}
