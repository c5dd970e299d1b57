format: 1
link: {type: ip, rate: 8 Mbit/s, rtt: 40 ms, transport: tcp, connected: true, initial_window: 4}
