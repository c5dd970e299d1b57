# At 1000 bytecodes/ms the paper's Tables II and III overlap. Table III is used: it has more digits for
# ECDSA. The two differ on RSA-1024 key generation (1272500 ms in Table II).
format: 1
name: wtk-emulator
group: the papers' devices
description: Sun's Wireless Toolkit 2.5.2 emulator, by bytecodes a millisecond, Bouncy Castle on Java ME
source: "Xuan, Du, Chen: Comparison Research on Digital Signature Algorithms in Mobile Web Services, Tables II and III"
notes:
  - A throttled emulator, far slower than the phones of its time; trust its ratios, not its times.
states:
  vm-1000:
    rsa-1024: {keygen: 1262500 ms, create: 25755 ms, verify: 1950 ms}
    rsa-768: {keygen: 609755 ms, create: 12103 ms, verify: 1146 ms}
    dsa-1024: {keygen: 5869522 ms, create: 15171 ms, verify: 33602 ms}
    dsa-768: {keygen: 3307048 ms, create: 9751 ms, verify: 19922 ms}
    ecdsa-160: {keygen: 85149 ms, create: 91801 ms, verify: 114453 ms}
    ecdsa-132: {keygen: 70702 ms, create: 70722 ms, verify: 91811 ms}
  vm-350:
    rsa-1024: {keygen: 3886422 ms, create: 76385 ms, verify: 5848 ms}
    dsa-1024: {keygen: 17636355 ms, create: 47531 ms, verify: 100901 ms}
    ecdsa-160: {keygen: 370093 ms, create: 385320 ms, verify: 483356 ms}
