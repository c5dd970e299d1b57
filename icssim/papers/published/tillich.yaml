# The paper separates thousands with a dot: its 2.183 is 2183 ms.
name: Tillich
citation: "Tillich, Großschädl: A Survey of Public-Key Cryptography on J2ME-Enabled Mobile Devices, ISCIS 2004"
unchecked:
  - >-
    The few milliseconds of a precomputed signature have no figure. Subtraction cannot supply one, since three
    signing times are shorter than the point multiplication that they contain.
blocks:
  - table: Table 1
    title: Point multiplication
    unit: ms
    compute: multiplication
    input: true
    method: "profile: multiply"
    columns: [ECDSA first, ECDSA average]
    rows:
      Nokia 6610: [2183, 2150]
      Nokia 6600: [984, 720]
      Ericsson P900: [578, 428]
      Siemens S55: [17135, 17216]

  - table: Table 2
    title: Signing
    unit: ms
    compute: signing
    input: true
    method: "profile: create"
    columns: [ECDSA first, ECDSA average, RSA first, RSA average]
    rows:
      Nokia 6610: [2294, 2266, 74682, ~]
      Nokia 6600: [860, 763, 7125, 4077]
      Ericsson P900: [453, 418, 3703, 2725]
      Siemens S55: [18963, 18117, 883602, ~]

  - table: Table 3
    title: Verifying
    unit: ms
    compute: verifying
    input: true
    method: "profile: verify"
    columns: [ECDSA first, ECDSA average, RSA first, RSA average]
    rows:
      Nokia 6610: [4382, 4449, 2825, 2488]
      Nokia 6600: [1266, 1247, 157, 139]
      Ericsson P900: [843, 854, 109, 97]
      Siemens S55: [35277, ~, 30094, 30661]

  - table: Section 4.3
    title: How many times faster
    compute: times_faster
    method: "arithmetic on the profile: one time over the other"
    columns: [ECDSA signing than RSA signing, RSA verifying than ECDSA verifying, ECDSA signing than ECDSA verifying]
    rows:
      Nokia 6610: [33, ~, 2]
      Nokia 6600: [~, 9, 2]
      Ericsson P900: [~, 9, 2]
      Siemens S55: [~, ~, 2]

  - table: Section 4.3
    title: How many times faster, to one significant figure
    compute: times_faster
    precision: 10
    method: "arithmetic on the profile: one time over the other"
    columns: [RSA verifying than RSA signing]
    rows:
      Nokia 6600: [30]

  - table: Section 4.3
    title: Phones within a time
    compute: phones_within
    method: "arithmetic on the profile: the phones whose time is under the limit"
    columns: [under 3 s, under 5 s]
    rows:
      ECDSA signing: [~, 3]
      ECDSA verifying: [~, 3]
      RSA signing: [~, 2]
      RSA verifying: [3, ~]
