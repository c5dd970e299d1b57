# ruff: noqa: F821
"""Runs as a last cell of the notebook, whose names it uses."""

assert set(four["verdict"]) == {"fits"}
assert 1450 < four["mean_ms"].min() < 1550
assert (calibration.runs["residual_ms"].abs() < 0.02 * calibration.runs["time_ms"]).all()
