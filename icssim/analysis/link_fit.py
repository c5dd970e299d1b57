"""Fitting a linear link's latency and cost per byte to measured totals, by non-negative least squares."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import nnls
from scipy.special import stdtrit

from icssim.base.arrays import Floats

_MOST_ROUNDS = 25
_STEP = 1e-6  # of a numerical derivative, as a share of the totals
_SEPARABLE = 1e-3  # under this, the runs' bytes per message are as good as equal


@dataclass(frozen=True)
class LinkFit:
    parameters: Floats
    """Latency and cost per byte, in ms."""
    predicted: Floats
    separable: bool
    """If not, other parameters fit just as well."""
    intervals: Floats | None
    """For each parameter, the ends of its 95% interval."""
    left_out_errors: Floats | None
    """For each run, what it is missed by when the fit is made without it."""


def _slopes(predict: Callable[[Floats], Floats], at: Floats, steps: Floats) -> tuple[Floats, Floats]:
    here = predict(at)
    return here, np.column_stack([(predict(at + step) - here) / step.sum() for step in np.diag(steps)])


def _is_separable(slopes: Floats) -> bool:
    lengths = np.linalg.norm(slopes, axis=0)
    if len(slopes) < 2 or not lengths.all():
        return False
    return bool(np.linalg.svd(slopes / lengths, compute_uv=False)[-1] > _SEPARABLE)


def _solve(slopes: Floats, totals: Floats, separable: bool) -> Floats:
    parameters = np.zeros(2)
    parameters[: 1 + separable] = nnls(slopes[:, : 1 + separable], totals)[0]
    return parameters


def fit_link(
    predict: Callable[[Floats], Floats], measured: Floats, messages: int, payload_bytes: int
) -> LinkFit:
    """`predict` gives each run's time for a latency and a cost per byte.

    That time is piecewise linear, since a transfer may hide behind a computation, so the fit is
    repeated on the local slopes. `messages` and `payload_bytes` give the parameters' rough scale.
    """
    scale = max(float(measured.mean()), 1e-9) / np.array([max(messages, 1), max(payload_bytes, 1)])
    parameters = scale / 2  # a slow link at first, so that no transfer is hidden
    best: tuple[float, Floats, Floats, Floats, bool] | None = None
    here, slopes = _slopes(predict, parameters, _STEP * scale)
    for _ in range(_MOST_ROUNDS):
        separable = _is_separable(slopes)
        previous, parameters = parameters, _solve(slopes, measured - here + slopes @ parameters, separable)
        here, slopes = _slopes(predict, parameters, _STEP * scale)
        error = float(((measured - here) ** 2).sum())
        if best is None or error <= best[0]:
            best = error, parameters, here, slopes, separable and _is_separable(slopes)
        if np.allclose(previous / scale, parameters / scale, rtol=0, atol=1e-9):
            break
    assert best is not None
    _, parameters, here, slopes, separable = best
    if not separable or len(measured) < 3:
        return LinkFit(parameters, here, separable, None, None)
    totals = measured - here + slopes @ parameters
    return LinkFit(parameters, here, True, _intervals(slopes, totals, parameters), _left_out(slopes, totals))


def _intervals(slopes: Floats, totals: Floats, parameters: Floats) -> Floats:
    """The wider of the classical interval and one that lets long runs be noisier than short ones (HC3)."""
    weights = np.linalg.pinv(slopes)
    residuals, freedom = totals - slopes @ weights @ totals, len(totals) - 2
    variance = (weights**2).sum(axis=1) * (residuals @ residuals) / freedom
    leverage = (slopes * weights.T).sum(axis=1)
    if leverage.max() < 1 - 1e-6:
        variance = np.maximum(variance, weights**2 @ (residuals / (1 - leverage)) ** 2)
    half = stdtrit(freedom, 0.975) * np.sqrt(variance)
    return np.column_stack([np.maximum(parameters - half, 0), parameters + half])


def _left_out(slopes: Floats, totals: Floats) -> Floats | None:
    """On the slopes at the fitted parameters. None if some run is the only one of its kind."""
    errors = np.full(len(totals), math.nan)
    for run in range(len(totals)):
        others = np.delete(slopes, run, axis=0)
        if not _is_separable(others):
            return None
        errors[run] = totals[run] - slopes[run] @ _solve(others, np.delete(totals, run), separable=True)
    return errors
