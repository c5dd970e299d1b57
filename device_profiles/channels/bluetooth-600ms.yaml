format: 1
name: bluetooth-600ms
group: the papers' channels
description: The round trip that the report assumes for Table VII
source: "Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing (TR-2009-001), section V-C"
provenance: assumed
rtt: 600 ms
one_way: 100%
