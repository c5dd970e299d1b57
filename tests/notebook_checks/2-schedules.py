# ruff: noqa: F821
"""Runs as a last cell of the notebook, whose names it uses."""

winners = table.query("rank == 1")
rsa_groups = winners.query("algorithm in ['rsa-512', 'rsa-1024'] and users > 2 and rtt_ms >= 600")
assert set(rsa_groups["schedule"]) == {"piggybacked-semi-sequential"}
assert (
    not winners.query("algorithm == 'ecdsa-192' or users == 2")["schedule"].str.contains("piggybacked").any()
)
larger = winners.query("users >= 4 and rtt_ms >= 200")
assert set(larger["schedule"]) == {"star", "piggybacked-semi-sequential"}
assert "piggybacked-parallelized" not in set(winners["schedule"])
pair = growing.query("users == 2 and schedule == 'semi-sequential'").set_index("prolongations")[
    "baseline_ratio"
]
assert pair[1] > 1 > pair[10]
assert ratios.loc["rsa-1024", "inner"] < 0.1 < 1 < ratios.loc["ecdsa-192", "inner"]
ring_adds = trade.xs("piggybacked-semi-sequential", level=1) - trade.xs("parallelized", level=1)
assert list(ring_adds["transferring"].round()) == [-16, -16]
assert round(ring_adds.loc["rsa-1024", "verifying"]) == 2
assert 140 < ring_adds.loc["ecdsa-192", "verifying"] < 150
by_schedule = costs.set_index("schedule")
assert (by_schedule["mean_ms"].idxmin(), by_schedule["energy_mj"].idxmin()) == ("parallelized", "zigzag")
assert round(by_schedule.loc["zigzag", "energy_mj"] / by_schedule.loc["parallelized", "energy_mj"], 1) == 0.6
