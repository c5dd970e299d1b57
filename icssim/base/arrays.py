"""The arrays that hold times, and arithmetic that takes one replication's number or many replications' array.

NumPy takes numbers too, but spends twenty times as long on each as Python does.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Numbers = Any
"""A number or a truth value, or an array with one for each replication."""

NANOSECOND_MS = 1e-6
"""Times that differ by less are equal, so that rounding decides nothing."""


def maximum(one: Numbers, other: Numbers) -> Numbers:
    """The larger, in each replication."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.maximum(one, other)
    return one if one > other else other


def minimum(one: Numbers, other: Numbers) -> Numbers:
    """The smaller, in each replication."""
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.minimum(one, other)
    return one if one < other else other


def where(condition: Numbers, then: Numbers, otherwise: Numbers) -> Numbers:
    """One or the other, in each replication."""
    if isinstance(condition, np.ndarray):
        return np.where(condition, then, otherwise)
    return then if condition else otherwise


def anywhere(condition: Numbers) -> bool:
    """Whether it holds in any replication."""
    return bool(condition.any() if isinstance(condition, np.ndarray) else condition)


def floor(number: Numbers) -> Numbers:
    """Rounded down."""
    return np.floor(number) if isinstance(number, np.ndarray) else float(math.floor(number))


def ceil(number: Numbers) -> Numbers:
    """Rounded up."""
    return np.ceil(number) if isinstance(number, np.ndarray) else float(math.ceil(number))
