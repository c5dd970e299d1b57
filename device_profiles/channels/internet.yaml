format: 1
name: internet
description: TCP over a long path, with a round trip of 80 ms and an uplink of 100 Mbit/s each
source: round figures for a path across a continent or an ocean; import a ping log for your own
provenance: assumed
link: {type: ip, rate: 100 Mbit/s, rtt: 80 ms}
