format: 1
name: ping
source: imported from ping.log (ping)
details:
  replies: 5 of 5
rtt:
  samples: [20.0, 22.0, 24.0, 26.0, 28.0]
