format: 1
name: ideal
description: Transfers take no time, which leaves the computation alone
source: by definition
provenance: assumed
rtt: 0 ms
