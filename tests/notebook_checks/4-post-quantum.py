# ruff: noqa: F821
"""Runs as a last cell of the notebook, whose names it uses."""

assert table["energy_mj"].isna().all() and (table["energy_floor_mj"] > 0).all()
post_quantum = seconds.drop("ecdsa-256")
assert list(post_quantum.idxmin()[["ble-1m", "nfc-106", "lora-sf7"]]) == [
    "ml-dsa-44",
    "ml-dsa-44",
    "falcon-512",
]
assert 3 < slower.loc["ml-dsa-44", "ble-1m"] < 4
assert 9 < slower.loc["ml-dsa-44", "nfc-106"] < 10
assert 41 < seconds.loc["falcon-512", "lora-sf7"] < 43
assert 150 < seconds.loc["ml-dsa-44", "lora-sf7"] < 160
assert seconds.loc["slh-dsa-sha2-128f", "lora-sf7"] > 3 * 3600
assert (seconds.loc["slh-dsa-sha2-128f"] > 90).all()
finished = lossy.query("loss == 0.2").set_index("algorithm")["completed"]
assert finished["ml-dsa-44"] < 0.45 < 0.7 < finished["falcon-512"]
