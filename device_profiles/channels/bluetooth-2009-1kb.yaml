format: 1
name: bluetooth-2009-1kb
group: the papers' channels
description: Bluetooth 2.0 between two phones of one model, with 1 kB of payload
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table VI"
details:
  per_byte: >-
    from Table VI, whose mean over its three models grows from 605.7 ms at 1 kB to 984.7 ms at 4 kB; assumed to
    hold for every pair, and beyond 4 kB
rtt:
  min: 413.3 ms
  median: 592.0 ms
  mean: 605.7 ms
  provenance: assumed
  source: each figure averaged over the three models of Table VI
covers_bytes: 1024
per_byte: 0.123 ms
one_way: 100%
pairs:
  nokia-6300:
    nokia-6300: {min: 250 ms, median: 391 ms, mean: 410 ms}
  sony-ericsson-k800i:
    sony-ericsson-k800i: {min: 513 ms, median: 875 ms, mean: 874 ms}
  sony-ericsson-m600i:
    sony-ericsson-m600i: {min: 477 ms, median: 510 ms, mean: 533 ms}
