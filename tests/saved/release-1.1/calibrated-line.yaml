format: 1
name: calibrated-line
source: fitted by icssim 1.1.0 to the 2 runs in runs.csv
provenance: derived
notes:
- two runs fix two parameters, so nothing checks the fit; add runs for intervals.
link:
  type: linear
  latency: 5.352941 ms
  per_byte: 0.1376471 ms
shared: true
broadcast: false
