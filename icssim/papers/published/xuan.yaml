name: Xuan
citation: "Xuan, Du, Chen: Comparison Research on Digital Signature Algorithms in Mobile Web Services"
blocks:
  - table: Table II
    title: Times by VM speed, in bytecodes a millisecond
    unit: ms
    compute: by_speed
    input: true
    method: "profile: wtk-emulator"
    columns: [keygen, signing, verifying]
    rows:
      DSA1024 at 350: [17636355, 47531, 100901]
      ECDSA160 at 350: [370093, 385320, 483356]
      RSA1024 at 350: [3886422, 76385, 5848]
      DSA1024 at 1000: [5869522, 15171, 33602]
      RSA1024 at 1000: [1272500, 25755, 1950]
    errata:
      - reason: Table III gives 1262500 for the same setting, and the profile follows it.
        computed: {RSA1024 at 1000: [1262500, ~, ~]}

  - table: Table II
    title: Times that Table III gives with one more digit
    unit: ms
    compute: by_speed
    input: true
    precision: 10
    method: "profile: wtk-emulator"
    columns: [keygen, signing, verifying]
    rows:
      ECDSA160 at 1000: [85150, 91800, 114450]

  - table: Table III
    title: Times by key size
    unit: ms
    compute: by_key_size
    input: true
    method: "profile: wtk-emulator"
    columns: [keygen, signing, verifying]
    rows:
      DSA768: [3307048, 9751, 19922]
      DSA1024: [5869522, 15171, 33602]
      ECDSA132: [70702, 70722, 91811]
      ECDSA160: [85149, 91801, 114453]
      RSA768: [609755, 12103, 1146]
      RSA1024: [1262500, 25755, 1950]

  - table: Section III
    title: Generating a key and signing once
    unit: min
    compute: key_and_signature
    method: "engine: keygen, then create, on wtk-emulator"
    columns: [time]
    rows:
      ECDSA160: [3]

  - table: Section III
    title: Rank among DSA, RSA and ECDSA, from the fastest
    compute: rank
    method: "engine: these operations for all three, on wtk-emulator"
    columns: [keygen and signing, verifying]
    rows:
      ECDSA160: [1, 3]
      RSA1024: [~, 1]

  - table: Abstract
    title: Rank as a signer, from the fastest
    compute: rank
    method: "engine: this operation for all three, on wtk-emulator"
    columns: [signing]
    rows:
      ECDSA160: [1]
    errata:
      - reason: ECDSA is recommended for signing, but signs slowest. It wins only with key generation counted.
        computed: {ECDSA160: [3]}

  - table: Section III
    title: Signatures a key for which ECDSA beats RSA
    compute: signatures_a_key
    method: "engine: keygen and ever more signatures on wtk-emulator, until RSA-1024 is faster"
    columns: [signatures a key]
    rows:
      ECDSA160: [1]
    errata:
      - reason: The paper counts one signature a key, and recommends ECDSA for any signer. From the 18th, RSA is faster.
        computed: {ECDSA160: [17]}
