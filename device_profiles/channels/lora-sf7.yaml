format: 1
name: lora-sf7
description: LoRaWAN EU868 at SF7, 125 kHz and 4/5, with a 1% duty cycle kept by the hour
source: airtime as in lora-rs; payload cap, hourly credit and second receive window as in LoRaMac-node 4.7
provenance: derived
link:
  type: lora
  spreading_factor: 7
  bandwidth: 125 kHz
  coding_rate: 4/5
  payload_bytes: 242
  header_bytes: 13
  duty_cycle: 1%
  duty_rule: window
  pause: 2 s
