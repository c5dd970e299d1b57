format: 1
name: bluetooth-2009
group: the papers' channels
description: Bluetooth 2.0 between the report's phones, by sender and replier, with 1 kB of payload
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), Table V"
details:
  per_byte: >-
    from Table VI, whose mean over its three models grows from 605.7 ms at 1 kB to 984.7 ms at 4 kB; assumed to
    hold for every pair, and beyond 4 kB
rtt:
  min: 408.4 ms
  median: 530.5 ms
  mean: 530.6 ms
  provenance: assumed
  source: each figure averaged over the 21 cells of Table V
covers_bytes: 1024
per_byte: 0.123 ms
one_way: 100%
pairs:
  sony-ericsson-m600i:
    sony-ericsson-m600i: {min: 481 ms, median: 512 ms, mean: 525 ms}
    nokia-5800xm: {min: 403 ms, median: 479 ms, mean: 471 ms}
    nokia-6300: {min: 442 ms, median: 495 ms, mean: 503 ms}
    nokia-e50: {min: 386 ms, median: 479 ms, mean: 479 ms}
    sony-ericsson-k800i: {min: 506 ms, median: 714 ms, mean: 723 ms}
  nokia-5800xm:
    sony-ericsson-m600i: {min: 327 ms, median: 369 ms, mean: 377 ms}
    nokia-6300: {min: 186 ms, median: 325 ms, mean: 316 ms}
    nokia-e50: {min: 235 ms, median: 623 ms, mean: 467 ms}
    sony-ericsson-k800i: {min: 298 ms, median: 392 ms, mean: 448 ms}
  nokia-6300:
    nokia-5800xm: {min: 221 ms, median: 368 ms, mean: 330 ms}
    nokia-6300:
      {min: 250 ms, median: 391 ms, mean: 410 ms, provenance: assumed, source: "Table V lacks this pair; Table VI at 1 kB stands in"}
    nokia-e50: {min: 340 ms, median: 377 ms, mean: 378 ms}
    sony-ericsson-k800i: {min: 469 ms, median: 556 ms, mean: 608 ms}
  nokia-e50:
    sony-ericsson-m600i: {min: 526 ms, median: 643 ms, mean: 645 ms}
    nokia-5800xm: {min: 616 ms, median: 689 ms, mean: 692 ms}
    nokia-6300: {min: 559 ms, median: 690 ms, mean: 668 ms}
    sony-ericsson-k800i: {min: 668 ms, median: 706 ms, mean: 753 ms}
  sony-ericsson-k800i:
    sony-ericsson-m600i: {min: 491 ms, median: 635 ms, mean: 656 ms}
    nokia-5800xm: {min: 268 ms, median: 366 ms, mean: 386 ms}
    nokia-6300: {min: 407 ms, median: 528 ms, mean: 551 ms}
    nokia-e50: {min: 235 ms, median: 454 ms, mean: 417 ms}
    sony-ericsson-k800i: {min: 513 ms, median: 741 ms, mean: 750 ms}
