format: 1
name: bluetooth-2009-2kb
group: the papers' channels
description: Bluetooth 2.0 between two phones of one model, with 2 kB of payload
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table VI"
details:
  per_byte: >-
    from Table VI, whose mean over its three models grows from 774.7 ms at 2 kB to 984.7 ms at 4 kB; assumed to
    hold for every pair, and beyond 4 kB
rtt:
  min: 568.7 ms
  median: 748.0 ms
  mean: 774.7 ms
  provenance: assumed
  source: each figure averaged over the three models of Table VI
covers_bytes: 2048
per_byte: 0.103 ms
one_way: 100%
pairs:
  nokia-6300:
    nokia-6300: {min: 258 ms, median: 400 ms, mean: 428 ms}
  sony-ericsson-k800i:
    sony-ericsson-k800i: {min: 738 ms, median: 1067 ms, mean: 1083 ms}
  sony-ericsson-m600i:
    sony-ericsson-m600i: {min: 710 ms, median: 777 ms, mean: 813 ms}
