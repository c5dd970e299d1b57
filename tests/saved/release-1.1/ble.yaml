format: 1
link: {type: ble, phy: 2, packet_bytes: 27, interval: 30 ms, packets_per_interval: 4, mtu: 185, encrypted: true}
