# Table 1 prints formulas. They are evaluated here, as multiplications; messages:
#   AKE1 setup: n(n-1)/2 + 4n; n + 1.    AKE1 join: 2n + 7; 3.    AKE1 leave: n + 2; 2.
#   TGDH: 5L - 5; L, where L is ceil(log2 n) for setup and ceil(log2 (n+1)) for join and leave.
# A leave from a group of two is left out: no one remains to share a key with.
name: Limmer
citation: "Limmer, Dressler, Gonzalez: Evaluation of real-time aspects of multiparty security on low-power mobile devices"
unchecked:
  - Figures 1 and 2a need the series 40 phone's times, which the text does not give.
blocks:
  - table: Section 4.2
    title: The two unit times
    unit: s
    compute: unit_time
    input: true
    method: "profile: nokia-6630 and gsm-2s"
    columns: [time]
    rows:
      multiplication: [2.9]
      message: [2]

  - table: Section 3.1
    title: Multiplications in an operation
    compute: multiplications_in
    input: true
    method: "profile: the operation over multiply on nokia-6630"
    columns: [multiplications]
    rows:
      signing: [1]
      verifying: [2]

  - table: Section 4.1
    title: Multiplications in an operation
    compute: multiplications_in
    input: true
    method: "profile: the operation over multiply on nokia-6630"
    columns: [multiplications]
    rows:
      key generation: [1]

  - table: Table 1
    title: Multiplications one after another
    compute: multiplications
    method: "engine: the time on nokia-6630 with messages that take none, over one multiplication"
    columns: [multiplications n=2, multiplications n=3, multiplications n=4, multiplications n=5, multiplications n=8, multiplications n=10]
    rows:
      AKE1 setup: [9, 15, 22, 30, 60, 85]
      AKE1 join: [11, 13, 15, 17, 23, 27]
      AKE1 leave: [~, 5, 6, 7, 10, 12]
      TGDH setup: [0, 5, 5, 10, 10, 15]
      TGDH join: [5, 5, 10, 10, 15, 15]
      TGDH leave: [~, 5, 10, 10, 15, 15]
    errata:
      - reason: &short Table 1's TGDH is one tree level short, so that two members would do no work at all.
        computed:
          TGDH setup: [5, 10, 10, 15, 15, 20]
          TGDH join: [10, 10, 15, 15, 20, 20]
          TGDH leave: [~, 10, 15, 15, 20, 20]

  - table: Table 1
    title: Messages one after another
    compute: messages
    method: "engine: the time over gsm-2s on a device that takes none, over one message"
    columns: [messages n=2, messages n=3, messages n=4, messages n=5, messages n=8, messages n=10]
    rows:
      AKE1 setup: [3, 4, 5, 6, 9, 11]
      AKE1 join: [3, 3, 3, 3, 3, 3]
      AKE1 leave: [~, 2, 2, 2, 2, 2]
      TGDH setup: [1, 2, 2, 3, 3, 4]
      TGDH join: [2, 2, 3, 3, 4, 4]
      TGDH leave: [~, 2, 3, 3, 4, 4]
    errata:
      - reason: *short
        computed:
          TGDH setup: [2, 3, 3, 4, 4, 5]
          TGDH join: [3, 3, 4, 4, 5, 5]
          TGDH leave: [~, 3, 4, 4, 5, 5]

  - table: Table 1
    title: Its formulas at 2.9 s and 2 s
    unit: s
    compute: seconds
    method: "engine: nokia-6630 over gsm-2s"
    columns: [time n=5]
    rows:
      AKE1 setup: [99.0]
      AKE1 join: [55.3]
      AKE1 leave: [24.3]
      TGDH setup: [35.0]
      TGDH join: [35.0]
      TGDH leave: [35.0]
    errata:
      - reason: *short
        computed: {TGDH setup: [51.5], TGDH join: [51.5], TGDH leave: [51.5]}

  - table: Section 4.2
    title: Rank among the four protocols for five members, from the fastest
    compute: rank
    method: "engine: all four on nokia-6630 over gsm-2s"
    columns: [setup, join, leave]
    rows:
      AKE1: [4, 4, 4]
      LLK: [1, 1, 1]
      MTI/A0: [3, ~, ~]
    errata:
      - reason: AKE1 is not the slowest at leaving. It takes 24.3 s, and TGDH 35.0 s even by Table 1.
        computed: {AKE1: [~, ~, 3]}
      - reason: MTI/A0 sets up slower than TGDH only while TGDH is a level short.
        computed: {MTI/A0: [2, ~, ~]}

  - table: Section 4.2
    title: Largest group in which the manager waits for a peer
    unit: members
    compute: largest_waiting_group
    method: "engine: setup takes longer than the manager's work and the key message"
    columns: [largest group that waits]
    rows:
      LLK: [4]

  - table: Section 5
    title: Time for five members
    unit: s
    compute: seconds
    method: "engine: nokia-6630 over gsm-2s"
    columns: [time n=5]
    rows:
      LLK setup: [25]
