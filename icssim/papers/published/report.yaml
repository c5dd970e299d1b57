name: The report
citation: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing, TR-2009-001, Heinrich Heine University Düsseldorf"
unchecked:
  - Figures 9 and 10, and the 80% of round trips under 600 ms that is read from them, need the raw measurements.
blocks:
  - table: Table I
    title: Inner ratio
    compute: inner_ratio
    input: true
    method: "profile: verify over create, in every state and on every curve"
    columns: [RSA512, RSA768, RSA1024, RSA2048, ECDSA]
    rows:
      M600i: [0.1429, 0.0994, 0.0777, 0.0394, 1.2913]
      E50: [0.1333, 0.1000, 0.0781, 0.0389, 1.2952]
      5800xm: [0.1458, 0.1032, 0.0784, 0.0396, 1.2842]
      6300: [0.1435, 0.0978, 0.0754, 0.0379, ~]

  - table: Table II
    title: Outer ratio
    compute: outer_ratio
    input: true
    method: "profile: create over the base's create, on every phone and in every state"
    columns: [RSA512, RSA768, RSA1024, RSA2048, ECDSA192, ECDSA239, ECDSA256]
    rows:
      RSA512: [1.00, 3.18, 7.19, 52.39, ~, ~, ~]
      ECDSA192: [~, ~, ~, ~, 1.00, 1.64, 1.94]

  - table: Table III
    title: Time to create a signature
    unit: ms
    compute: creation
    input: true
    method: "profile: create"
    columns: [RSA512 idle, RSA512 full-load, ECDSA192 idle, ECDSA192 full-load]
    rows:
      M600i: [55.6, 74.0, 2391.0, 3142.0]
      E50: [45.3, 78.5, 2023.0, 3711.0]
      5800xm: [48.7, 67.0, 1706.5, 2489.5]
      6300: [115.3, 160.5, ~, ~]

  - table: Table III
    title: Increase under full load
    unit: "%"
    compute: increase
    method: "arithmetic on the profile: create under full load against create when idle"
    columns: [RSA512 increase, ECDSA192 increase]
    rows:
      M600i: [35, 31]
      E50: [73, 83]
      5800xm: [37, 45]
      6300: [39, ~]
    errata:
      - reason: "A slip: the row's own times give 33%."
        computed: {M600i: [33.1, ~]}
      - reason: Cut off, not rounded.
        computed: {5800xm: [37.6, 45.9]}

  - table: Table III
    title: ECDSA-192 over RSA-512
    compute: inter_algorithm
    method: "arithmetic on the profile: create with ECDSA-192 over create with RSA-512"
    columns: [ratio idle, ratio full-load]
    rows:
      M600i: [43.00, 42.46]
      E50: [44.66, 47.37]
      5800xm: [35.04, 37.15]
    errata:
      - reason: A typo in one digit.
        computed: {E50: [~, 47.27]}
      - reason: Cut off, not rounded.
        computed: {5800xm: [~, 37.157]}

  - table: Table IV
    title: The rounded inputs of its formulas
    compute: rounded_input
    input: true
    method: "profile: generic-2009"
    columns: [inner ratio, outer ratio, base in ms]
    rows:
      RSA1024: [0.08, 7.2, 50]
      ECDSA192: [1.30, 1.0, 1750]
      RSA2048: [0.04, 53, 50]
      ECDSA256: [1.30, 1.9, 1750]

  - table: Table IV
    title: Its outer ratios against Table II
    compute: outer_ratio_of_phones
    method: "arithmetic on the profile: the phones' outer ratio"
    columns: [outer ratio from Table II]
    rows:
      RSA1024: [7.2]
      RSA2048: [53]
      ECDSA256: [1.9]
    errata:
      - reason: Table II's 52.39 rounds to 52. The table's times follow from 53, and so does generic-2009.
        computed: {RSA2048: [52.39]}

  - table: Table IV
    title: Time of one prolongation
    unit: ms
    compute: prolongation
    method: "engine: one parallelized prolongation on generic-2009 over ideal"
    columns: [n=2, n=3, n=4, n=5]
    rows:
      RSA1024: [388, 417, 447, 475]
      ECDSA192: [4025, 6300, 8575, 10850]
      RSA2048: [2756, 2862, 2968, 3074]
      ECDSA256: [7647, 11970, 16293, 20615]
    errata:
      - reason: Cut off, not rounded.
        computed: {RSA1024: [388.8, 417.6, ~, ~]}
      - reason: "A slip: the row's own formula gives 446.4."
        computed: {RSA1024: [~, ~, 446.4, ~]}

  - table: Table V
    title: Round trips with 1 kB
    unit: ms
    compute: round_trip
    input: true
    method: "profile: bluetooth-2009"
    columns: [min, median, mean]
    rows:
      M600i to M600i: [481, 512, 525]
      M600i to 5800xm: [403, 479, 471]
      M600i to 6300: [442, 495, 503]
      M600i to E50: [386, 479, 479]
      M600i to K800i: [506, 714, 723]
      5800xm to M600i: [327, 369, 377]
      5800xm to 6300: [186, 325, 316]
      5800xm to E50: [235, 623, 467]
      5800xm to K800i: [298, 392, 448]
      6300 to 5800xm: [221, 368, 330]
      6300 to E50: [340, 377, 378]
      6300 to K800i: [469, 556, 608]
      E50 to M600i: [526, 643, 645]
      E50 to 5800xm: [616, 689, 692]
      E50 to 6300: [559, 690, 668]
      E50 to K800i: [668, 706, 753]
      K800i to M600i: [491, 635, 656]
      K800i to 5800xm: [268, 366, 386]
      K800i to 6300: [407, 528, 551]
      K800i to E50: [235, 454, 417]
      K800i to K800i: [513, 741, 750]

  - table: Table VI
    title: Round trips by payload
    unit: ms
    compute: round_trip_by_payload
    input: true
    method: "profile: bluetooth-2009-0kb to bluetooth-2009-4kb"
    columns: [min, median, mean]
    rows:
      6300 0kb: [236, 371, 386]
      6300 1kb: [250, 391, 410]
      6300 2kb: [258, 400, 428]
      6300 4kb: [260, 400, 432]
      K800i 0kb: [384, 479, 492]
      K800i 1kb: [513, 875, 874]
      K800i 2kb: [738, 1067, 1083]
      K800i 4kb: [926, 1460, 1476]
      M600i 0kb: [339, 383, 390]
      M600i 1kb: [477, 510, 533]
      M600i 2kb: [710, 777, 813]
      M600i 4kb: [873, 1029, 1046]

  - table: Table VI
    title: Bandwidth
    unit: kbit/s
    compute: bandwidth
    method: "arithmetic on the profile: payload bits over the median round trip"
    columns: [1kb, 2kb, 4kb]
    rows:
      6300: [21, 41, 82]
      K800i: [9, 15, 23]
      M600i: [16, 21, 32]
    errata:
      - reason: The other cells are payload bits over the median, and this one is not.
        computed: {K800i: [~, ~, 22.4]}

  - table: Table VII
    title: The assumed round trip
    unit: ms
    compute: assumed_round_trip
    input: true
    method: "profile: bluetooth-600ms"
    columns: [rtt]
    rows:
      any two phones: [600]

  - table: Table VII
    title: Messages in ten prolongations
    compute: messages
    method: "engine: the transfers of ten prolongations"
    columns: [messages n=2, messages n=3, messages n=4, messages n=5]
    rows:
      parallelized: [10, 30, 60, 100]
      semi-sequential: [11, 41, 81, 131]
      piggybacked-parallelized: [20, 30, 40, 50]
      piggybacked-semi-sequential: [11, 21, 31, 41]

  - table: Table VII
    title: Time on the channel in ten prolongations
    unit: s
    compute: communication
    method: "engine: ten prolongations over bluetooth-600ms, on a device that takes no time"
    columns: [time n=2, time n=3, time n=4, time n=5]
    rows:
      parallelized: [6.0, 18.0, 36.0, 60.0]
      semi-sequential: [6.6, 24.6, 48.6, 79.0]
      piggybacked-parallelized: [12.0, 18.0, 24.0, 30.0]
      piggybacked-semi-sequential: [6.6, 12.6, 18.6, 24.6]
    errata:
      - reason: 131 round trips of 0.6 s, rounded to whole seconds.
        computed: {semi-sequential: [~, ~, ~, 78.6]}

  - table: Table VII
    title: Messages until everyone holds the contract
    compute: messages_with_closing
    method: "engine: the transfers of ten prolongations, with closing"
    columns: [with closing n=3, with closing n=4, with closing n=5]
    rows:
      piggybacked-parallelized: [30, 40, 50]
      piggybacked-semi-sequential: [21, 31, 41]
    errata:
      - reason: The report's ring stops when two users hold the final contract. The other n - 2 need a message each.
        computed:
          piggybacked-parallelized: [31, 42, 53]
          piggybacked-semi-sequential: [22, 33, 44]

  - table: Section III-B
    title: The inner ratio of RSA-512, rounded
    compute: rounded_input
    input: true
    method: "profile: generic-2009"
    columns: [inner ratio]
    rows:
      RSA512: [0.14]

  - table: Section III-B
    title: Cost of a prolongation (Eq. 1)
    unit: creations
    compute: processing
    method: "engine: one parallelized prolongation over ideal, at the inner ratio that the text uses"
    columns: [n=2, n=3]
    rows:
      RSA512 at 0.14: [1.14, 1.28]
      RSA1024 at 0.078: [1.078, 1.156]
      ECDSA at 1.29: [2.29, 3.58]

  - table: Section III-E
    title: Increase under full load, without the E50
    unit: "%"
    compute: mean_increase
    precision: 10
    method: "arithmetic on the profile: the mean of the other phones' increases"
    columns: [increase]
    rows:
      three phones: [40]

  - table: Section III-F
    title: ECDSA-192 over RSA-1024, a prolongation
    compute: ecdsa_over_rsa
    method: "engine: one parallelized prolongation of each on generic-2009 over ideal"
    columns: [n=2]
    rows:
      times slower: [10]

  - table: Section IV-A
    title: Signatures saved by the semi-sequential schedule (Eq. 3)
    unit: "%"
    compute: signatures_saved
    method: "engine: the signatures of both schedules"
    columns: [saved]
    rows:
      n=2 g=200: [50]
      n=20 g=10: [50]
    errata:
      - reason: Eq. 3 gives 50% for large n, a typo for large g at n = 2.
        computed: {n=20 g=10: [4.5]}

  - table: Section IV-B
    title: Signatures for three users and four prolongations
    compute: signatures
    method: "engine: the signatures of each schedule"
    columns: [n=3 g=4]
    rows:
      parallelized: [12]
      semi-sequential: [9]

  - table: Section IV-B
    title: Effort of the semi-sequential schedule
    unit: "%"
    compute: effort
    method: "engine: its signatures over those of the parallelized schedule"
    columns: [n=3 g=4]
    rows:
      effort: [75]

  - table: Section IV-B
    title: Time saved by the semi-sequential schedule
    unit: "%"
    compute: time_saved
    method: "engine: both schedules on generic-2009 over ideal"
    columns: [n=3 g=4]
    rows:
      RSA1024: [20]
      ECDSA192: [-3]
    errata:
      - reason: "A slip: the report's own inner ratio of 1.3 gives -2.1%."
        computed: {ECDSA192: [-2.1]}

  - table: Section IV-B
    title: Time saved with ECDSA at twelve prolongations, said to be far below 0
    unit: "%"
    compute: time_saved
    method: "engine: both schedules on generic-2009 over ideal"
    columns: [n=3 g=12, n=4 g=12, n=5 g=12]
    rows:
      ECDSA192: [0, 0, 0]
    errata:
      - reason: The text calls semi-sequential ECDSA much slower for n > 2. At g = 12 the two are within 5%.
        computed: {ECDSA192: [3.94, 1.19, 0.94]}

  - table: Section IV-B
    title: First prolongation that saves time, printed as n + 1
    compute: first_saving
    method: "engine: the least g at which semi-sequential is faster, on generic-2009 over ideal"
    columns: [first saving n=2, first saving n=3, first saving n=4, first saving n=5]
    rows:
      RSA1024: [3, 4, 5, 6]
      ECDSA192: [3, 4, 5, 6]
    errata:
      - reason: n + 1 holds only where verifying is faster than creating. ECDSA needs 2n + 1.
        computed: {ECDSA192: [5, 7, 9, 11]}

  - table: Eq. 4
    title: Semi-sequential time, C + nV at Table IV's RSA-1024
    unit: ms
    compute: semi_sequential_time
    method: "engine: the schedule's time on generic-2009 over ideal, over its rounds or prolongations"
    columns: [n=3 g=4]
    rows:
      per round: [446.4]
      per prolongation: [446.4]
    errata:
      - reason: Eq. 4 reads as per prolongation but holds per round. Per prolongation, the 20% saved would be a 7% loss.
        computed: {per prolongation: [334.8]}

  - table: Eq. 5
    title: Piggybacked time a prolongation, C + (n - 1)²V at Table IV's RSA-1024
    unit: ms
    compute: piggybacked_time
    method: "engine: three prolongations less two, on generic-2009 over ideal"
    columns: [n=3, n=5]
    rows:
      piggybacked-semi-sequential: [475.2, 820.8]
      piggybacked-parallelized: [475.2, 820.8]
    errata:
      - reason: Eq. 5 is given for both rings, but the parallelized one verifies n(n - 1) times a prolongation.
        computed: {piggybacked-parallelized: [532.8, 936.0]}

  - table: Section V-B
    title: Round trip with 4 kB over the empty one, taken as 1
    compute: payload_factor
    method: "arithmetic on the profile: the ratio of Table VI's medians"
    columns: [4kb over 0kb]
    rows:
      6300: [1]
      K800i: [1]
      M600i: [1]
    errata:
      - reason: The text finds that the payload hardly matters. In Table VI that is true of the 6300 only.
        computed: {K800i: [3.05], M600i: [2.69]}

  - table: Abstract
    title: Gain of almost 50%, read as time
    unit: "%"
    compute: time_saved_with_link
    method: "engine: semi-sequential against parallelized, on generic-2009 over bluetooth-600ms"
    columns: [n=2 g=10, n=3 g=10, n=4 g=10, n=5 g=10]
    rows:
      RSA1024: [50, 50, 50, 50]
    errata:
      - reason: The 50% counts signatures. With the link, two users save 8% of the time and more users lose.
        computed: {RSA1024: [8.2, -25.0, -29.4, -28.2]}
