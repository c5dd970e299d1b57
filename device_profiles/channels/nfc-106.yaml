format: 1
name: nfc-106
description: NFC-A at 106 kbit/s, 256-byte frames
source: NFC-A frame timing, checked against captures in josevcm/nfc-laboratory
provenance: derived
link: {type: nfc, kbit_per_s: 106}
