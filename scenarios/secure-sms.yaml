# After Castiglione et al.: Engineering a Secure Mobile Messaging Framework.
# The N95 can also sign and verify with --algorithm dsa-1024 and ecdsa-160.
format: 1
name: secure-sms
description: Two phones swap public keys by SMS, then one sends a signed message
notes:
  - The phones swap keys directly, where Castiglione's framework goes through a server. The text is assumed to be 80 bytes.
algorithm: rsa-1024
devices: {sender: nokia-n95, receiver: nokia-n95}
channel: sms
steps:
  - {from: sender, to: receiver, carries: public-key}
  - {from: receiver, to: sender, carries: public-key}
  - {at: sender, do: create}
  - {from: sender, to: receiver, carries: [80, signature]}
  - {at: receiver, do: verify}
