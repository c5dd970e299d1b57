# ruff: noqa: F821
"""Runs as a last cell of the notebook, whose names it uses."""

assert set(four["verdict"]) == {"fits"}
assert four["mean_ms"].min() < 1700
assert calibration.runs["residual_ms"].abs().max() < 0.01
