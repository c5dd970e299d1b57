format: 1
name: sms
description: Binary SMS, with an assumed 5 s a part
source: part sizes from the GSM standard; no source gives a delivery time, so 5 s is a placeholder
provenance: assumed
link: {type: sms, per_part: 5 s}
shared: false
