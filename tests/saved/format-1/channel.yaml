format: 1
name: saved-channel
source: made up for this test
rtt: 500 ms
pairs:
  saved-phone: {nokia-e50: {min: 100 ms, median: 120 ms, mean: 130 ms}}
shared: true
broadcast: false
loss: 5%
timeout: 1 s
retries: 3
