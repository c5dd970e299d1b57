# ruff: noqa: F821
"""Runs as a last cell of the notebook, whose names it uses."""

assert (fastest.loc["rsa-1024"] < 13).all()
assert fastest.loc["rsa-2048", "online-powered"] < 30 < fastest.loc["rsa-2048", "fullload-unpowered"]
assert (fastest.loc[["ecdsa-192", "ecdsa-256"]] > 55).all(axis=None)
assert plan.best["risk_ms"] < 70 * 60_000
