format: 1
link:
  type: lora
  spreading_factor: 7
  bandwidth: 125 kHz
  coding_rate: 4/5
  payload_bytes: 242
  duty_cycle: 1%
  duty_rule: hourly
