format: 1
name: nfc-424
description: NFC-A at 424 kbit/s, 256-byte frames
source: NFC-A frame timing, checked against captures in josevcm/nfc-laboratory
provenance: derived
link: {type: nfc, kbit_per_s: 424}
