format: 1
name: bluetooth-2009-4kb
group: the papers' channels
description: Bluetooth 2.0 between two phones of one model, with 4 kB of payload
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table VI"
details:
  per_byte: >-
    from Table VI, whose mean over its three models grows from 774.7 ms at 2 kB to 984.7 ms at 4 kB; assumed to
    hold for every pair, and beyond 4 kB
rtt:
  min: 686.3 ms
  median: 963.0 ms
  mean: 984.7 ms
  provenance: assumed
  source: each figure averaged over the three models of Table VI
covers_bytes: 4096
per_byte: 0.103 ms
one_way: 100%
pairs:
  nokia-6300:
    nokia-6300: {min: 260 ms, median: 400 ms, mean: 432 ms}
  sony-ericsson-k800i:
    sony-ericsson-k800i: {min: 926 ms, median: 1460 ms, mean: 1476 ms}
  sony-ericsson-m600i:
    sony-ericsson-m600i: {min: 873 ms, median: 1029 ms, mean: 1046 ms}
