format: 1
name: gsm-2s
group: the papers' channels
description: A GSM data network, on which a message takes 2 s and none queues
source: "Limmer, Dressler, Gonzalez: Evaluation of real-time aspects of multiparty security on low-power mobile devices, section 4.2"
provenance: assumed
rtt: 2 s
one_way: 100%
shared: false
broadcast: true
