# ruff: noqa: F821
"""Runs as a last cell of the notebook, whose names it uses."""

import pytest

with pytest.raises(icssim.InputError, match=r"unfair: user 1 would release her signature \(1, 2\)"):
    icssim.run(schedule=eager, users=4)
assert uneven.to_dict()["stops_short"] and uneven.per_user["contract_level"].min() == 0
assert set(table["lowest_level"]) == {10}
rows = table.set_index(["schedule", "algorithm", "users"]).sort_index()
assert list(rows.loc["gossip", "messages"]) == [40, 120] * 2
assert (rows.loc[["parallelized", "star"], "diff_ci95_low_ms"] > 0).all()
ring = rows.loc["piggybacked-semi-sequential"]
assert (ring.loc["rsa-1024", "diff_ci95_high_ms"] < 0).all()
assert 500 < -ring.loc[("rsa-1024", 4), "diff_ms"] < 1500
assert (ring.loc["ecdsa-192", "baseline_ratio"] > 2).all()
times = chains.pivot(index="algorithm", columns="prolong_by", values="mean_ms")
saved = 1 - times["hash-chain"] / times["signature"]
assert 0.15 < saved["rsa-1024"] < 0.25 and saved["rsa-2048"] > 0.5
assert found.to_dict()["search"]["beats_built_in"] and rivals.best == "found"
