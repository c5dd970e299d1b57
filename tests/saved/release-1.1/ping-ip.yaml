format: 1
name: ping-ip
source: imported from ping.log (ping)
details:
  replies: 5 of 5
link:
  type: ip
  rate: 10Mbit/s
  rtt:
    samples: [20.0, 22.0, 24.0, 26.0, 28.0]
