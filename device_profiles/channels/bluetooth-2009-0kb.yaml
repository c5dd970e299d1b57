format: 1
name: bluetooth-2009-0kb
group: the papers' channels
description: Bluetooth 2.0 between two phones of one model, with no payload
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table VI"
details:
  per_byte: >-
    from Table VI, whose mean over its three models grows from 422.7 ms at 0 kB to 984.7 ms at 4 kB; assumed to
    hold for every pair, and beyond 4 kB
rtt:
  min: 319.7 ms
  median: 411.0 ms
  mean: 422.7 ms
  provenance: assumed
  source: each figure averaged over the three models of Table VI
covers_bytes: 0
per_byte: 0.137 ms
one_way: 100%
pairs:
  nokia-6300:
    nokia-6300: {min: 236 ms, median: 371 ms, mean: 386 ms}
  sony-ericsson-k800i:
    sony-ericsson-k800i: {min: 384 ms, median: 479 ms, mean: 492 ms}
  sony-ericsson-m600i:
    sony-ericsson-m600i: {min: 339 ms, median: 383 ms, mean: 390 ms}
