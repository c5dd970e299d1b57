# The paper separates thousands with a dot (1.020 is 1020 ms), and writes energies with a decimal comma.
name: Castiglione
citation: "Castiglione et al.: Engineering a Secure Mobile Messaging Framework"
unchecked:
  - The HTC S620 has no profile, since the text gives only two rough times for it.
  - The optimised builds' verify times and energies stand only in figures, and memory is not modelled.
blocks:
  - table: Table 2
    title: Signing on the N95
    unit: ms
    compute: signing
    input: true
    method: "profile: create"
    columns: [ECDSA, ECDSA_OPT1, RSA, RSA_OPT1]
    rows:
      112 (512): [461, 112, 49, 27]
      128 (704): [596, 132, 86, 63]
      160 (1024): [1020, 184, 236, 164]
      192 (1536): [1651, 332, 735, 499]
      224 (2048): [2343, 481, 1666, 1127]
      256 (3072): [3096, 568, 5503, 3588]

  - table: Table 2
    title: The RSA key that goes with a curve
    unit: bits
    compute: paired_key
    method: "profile: the RSA key of the same rank, named as in the paper's Table 1"
    columns: [RSA key]
    rows:
      224: [2408]
    errata:
      - reason: "Two digits are swapped: the paper's Table 1 has 2048."
        computed: {224: [2048]}

  - table: Table 3
    title: Point additions in a 160-bit signature
    compute: additions
    method: "closed form: the paper's own expectation in section 5.2, at the best window"
    columns: [ECDSA, ECDSA_OPT2]
    rows:
      additions: [35, 29]
    errata:
      - reason: The counts do not follow from the paper's formulas, for any window.
        computed: {additions: [80, 50.5]}

  - table: Table 4
    title: Signing with ECDSA on the N95
    unit: ms
    compute: signing
    input: true
    method: "profile: create"
    columns: [ECDSA, ECDSA_OPT1, ECDSA_OPT2]
    rows:
      112: [461, 112, 17]
      128: [596, 132, 24]
      160: [1020, 184, 38]
      192: [1651, 332, 43]
      224: [2343, 481, 46]
      256: [3096, 568, 61]

  - table: Section 4.2
    title: Power
    unit: W
    compute: power
    input: true
    method: "profile: the operation's power"
    columns: [power signing, power verifying]
    rows:
      RSA1024: [0.76, 0.70]
      DSA1024: [0.76, 0.68]
      ECDSA160: [0.79, 0.77]

  - table: Section 4.2
    title: Energy, where the profile's time is derived from it
    unit: J
    compute: energy
    input: true
    method: "engine: one operation on nokia-n95, whose time is this energy over its power"
    columns: [energy signing, energy verifying]
    rows:
      RSA1024: [~, 0.03]
      DSA1024: [0.15, 0.20]
      ECDSA160: [~, 1.23]

  - table: Section 4.2
    title: Energy, where Table 2 gives the time
    unit: J
    compute: energy
    method: "engine: one operation on nokia-n95"
    columns: [energy signing]
    rows:
      RSA1024: [0.25]
      ECDSA160: [1.04]
    errata:
      - reason: These energies over their power give 329 and 1316 ms, where Table 2 has 236 and 1020.
        computed: {RSA1024: [0.179], ECDSA160: [0.806]}

  - table: Section 5.1
    title: Speed-up by mutable integers
    unit: times
    compute: speed_up
    method: "arithmetic on the profile: the standard build's create over this one's"
    columns: [112, 128, 160, 192, 224, 256]
    rows:
      ECDSA_OPT1: [6, 6, 6, 6, 6, 6]
    errata:
      - reason: The text says about six times. Table 2 gives 4.1 to 5.5.
        computed: {ECDSA_OPT1: [4.12, 4.52, ~, 4.97, 4.87, 5.45]}

  - table: Section 5.1
    title: Time saved by mutable integers
    unit: "%"
    compute: mean_saving
    precision: 10
    method: "arithmetic on the profile: the mean over the six key sizes"
    columns: [all sizes]
    rows:
      RSA_OPT1: [30]

  - table: Section 5.2.3
    title: Share of the time that ECDSA_OPT2 needs
    unit: "%"
    compute: share
    method: "arithmetic on the profile: the optimised build's create over this one's"
    columns: [112, 128, 160, 192, 224, 256]
    rows:
      of ECDSA_OPT1: [10, 10, 10, 10, 10, 10]
      of ECDSA: [2, 2, 2, 2, 2, 2]
    errata:
      - reason: The text says under 10%. Table 4 gives 10 to 21%.
        computed: {of ECDSA_OPT1: [15.2, 18.2, 20.7, 13.0, ~, 10.7]}
      - reason: The text says about 2%, which Table 4 gives for the two longest keys only.
        computed: {of ECDSA: [3.69, 4.03, 3.73, 2.60, ~, ~]}
