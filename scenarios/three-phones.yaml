format: 1
name: three-phones
description: Three strangers on the report's phones sign a contract over Bluetooth
schedule: parallelized
users: 3
prolongations: 10
algorithm: rsa-1024
devices: [nokia-5800xm, nokia-e50, sony-ericsson-m600i]
channel: bluetooth-2009
