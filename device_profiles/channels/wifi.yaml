format: 1
name: wifi
description: TCP within one Wi-Fi network, whose 50 Mbit/s all share, with round trips of about 5 ms
source: round figures for a quiet network without power saving; import a ping log for your own
provenance: assumed
link:
  type: ip
  rate: 50 Mbit/s
  rtt: {min: 2 ms, median: 4 ms, mean: 5 ms}
shared: true
