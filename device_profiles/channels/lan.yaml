format: 1
name: lan
description: TCP over switched Gigabit Ethernet, with a round trip of 0.5 ms
source: a round figure for the round trip; import a ping log for your own network
provenance: assumed
link: {type: ip, rate: 1 Gbit/s, rtt: 0.5 ms}
