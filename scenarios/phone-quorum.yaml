format: 1
name: phone-quorum
description: A phone gathers a signature from a majority of five other phones over the internet
protocol: frost
users: 6
algorithm: ecdsa-256
device: phone-big
channel: internet
