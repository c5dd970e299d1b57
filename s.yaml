schedule: parallelized
prolongations: 2
algorithm: rsa-1024
devices: [nokia-e50, nokia-5800xm]
channel: bluetooth-2009
