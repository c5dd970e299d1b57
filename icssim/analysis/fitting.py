"""Fitting parameters that cannot be negative to measured totals, by least squares."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import direct, nnls
from scipy.special import stdtrit

from icssim.base.arrays import Floats

_MOST_ROUNDS = 25
_STEP = 1e-6  # of a numerical derivative, as a share of the parameter's scale
_LONG_STEP = 5e-3
_SEPARABLE = 1e-3  # under this, the parameters act on all runs in as good as the same proportion
_STRAIGHT = 1e-3  # the share of a total by which it may leave a straight line
_SEARCHED_POINTS = 150  # for each parameter, where the totals are no straight line

Predict = Callable[[Floats], Floats]
"""Gives each run's total for some parameters."""


@dataclass(frozen=True)
class Fit:
    """The parameters that fit best, and how far they can be trusted."""

    parameters: Floats
    predicted: Floats
    separable: bool
    """If not, other parameters fit just as well."""
    intervals: Floats | None
    """For each parameter, the ends of its 95% interval."""
    left_out_errors: Floats | None
    """For each run, what it is missed by when the fit is made without it."""


class _Point(NamedTuple):
    """The totals at some parameters, with their slopes."""

    parameters: Floats
    predicted: Floats
    slopes: Floats
    error: float
    separable: bool


def fit_parameters(predict: Predict, measured: Floats, scale: Floats, resting: Floats) -> Fit:
    """`scale` holds values at which each parameter alone would explain the totals.

    Where the runs cannot tell the parameters apart, all but the first stay `resting`. Connection events
    and windows make steps, among which slopes lose their way, so then the whole range is searched too.
    """
    best = _descend(predict, measured, scale / 2 / len(scale), scale, resting)
    if _is_straight(predict, best, scale):
        return _assessed(best, measured)
    return _searched(predict, measured, scale, resting, best.parameters)


def _searched(predict: Predict, measured: Floats, scale: Floats, resting: Floats, guess: Floats) -> Fit:
    """The best of a search over the whole range. Its intervals hold all that was tried and fits as well."""
    errors: dict[tuple[float, ...], float] = {}

    def noted(parameters: Floats) -> Floats:
        predicted = predict(parameters)
        errors[tuple(parameters)] = float(((predicted - measured) ** 2).sum())
        return predicted

    def relative_error(shares: Floats) -> float:
        return float(((noted(shares * scale) - measured) ** 2).sum() / (measured @ measured))

    def best() -> Floats:
        return np.array(min(errors, key=errors.__getitem__))

    count = len(scale)
    noted(guess)
    # A step of the derivative this long sees the trend, and not each replication's own small steps.
    _descend(noted, measured, guess, scale, resting, _LONG_STEP)
    direct(relative_error, [(0, 1)] * count, maxfun=_SEARCHED_POINTS * count)
    for step in (_LONG_STEP, _STEP):
        _descend(noted, measured, best(), scale, resting, step)
    fit = _assessed(_on_the_flat_side(predict, measured, best(), scale), measured)
    if fit.intervals is None:
        return fit
    freedom = len(measured) - count
    tolerated = min(errors.values()) * (1 + stdtrit(freedom, 0.975) ** 2 / freedom)
    as_good = np.array([*(each for each, error in errors.items() if error <= tolerated), *fit.intervals.T])
    return replace(fit, intervals=np.column_stack([as_good.min(axis=0), as_good.max(axis=0)]))


def _on_the_flat_side(predict: Predict, measured: Floats, parameters: Floats, scale: Floats) -> _Point:
    """Beside a step, the slope that bounds the error is the gentler of those on its two sides."""
    point = _point(predict, measured, parameters, _LONG_STEP * scale)
    steps = np.where(parameters > _LONG_STEP * scale, -_LONG_STEP, _LONG_STEP) * scale
    backward = _slopes(predict, parameters, point.predicted, steps)
    is_gentler = np.linalg.norm(backward, axis=0) < np.linalg.norm(point.slopes, axis=0)
    slopes = np.where(is_gentler, backward, point.slopes)
    return point._replace(slopes=slopes, separable=_is_separable(slopes))


def _point(predict: Predict, measured: Floats, parameters: Floats, steps: Floats) -> _Point:
    here = predict(parameters)
    slopes = _slopes(predict, parameters, here, steps)
    return _Point(parameters, here, slopes, float(((measured - here) ** 2).sum()), _is_separable(slopes))


def _slopes(predict: Predict, at: Floats, here: Floats, steps: Floats) -> Floats:
    return np.column_stack([(predict(at + step) - here) / step.sum() for step in np.diag(steps)])


def _is_straight(predict: Predict, point: _Point, scale: Floats) -> bool:
    probes = (share * scale for share in (0.07, 0.23, 0.61))
    return all(
        np.allclose(
            predict(probe), point.predicted + point.slopes @ (probe - point.parameters), rtol=_STRAIGHT
        )
        for probe in probes
    )


def _is_separable(slopes: Floats) -> bool:
    lengths = np.linalg.norm(slopes, axis=0)
    if len(slopes) < len(lengths) or not lengths.all():
        return False
    return bool(np.linalg.svd(slopes / lengths, compute_uv=False)[-1] > _SEPARABLE)


def _descend(
    predict: Predict, measured: Floats, start: Floats, scale: Floats, resting: Floats, step: float = _STEP
) -> _Point:
    """A transfer may hide behind a computation, so the fit is repeated on the local slopes."""
    point, visited = _point(predict, measured, start, step * scale), list[_Point]()
    for _ in range(_MOST_ROUNDS):
        previous = point
        point = _point(predict, measured, _solved(previous, measured, resting), step * scale)
        seen = any(
            np.allclose(each.parameters / scale, point.parameters / scale, 0, 1e-9) for each in visited
        )
        visited.append(point._replace(separable=previous.separable and point.separable))
        if seen:
            break
    return min(reversed(visited), key=lambda each: each.error)


def _solved(point: _Point, measured: Floats, resting: Floats) -> Floats:
    """The parameters that would fit best if the slopes held everywhere."""
    totals = _linear_part(point, measured)
    if point.separable:
        return np.asarray(nnls(point.slopes, totals)[0])
    first = nnls(point.slopes[:, :1], totals - point.slopes[:, 1:] @ resting[1:])[0]
    return np.concatenate([first, resting[1:]])


def _linear_part(point: _Point, measured: Floats) -> Floats:
    """What the parameters have to explain of each total, along the slopes at this point."""
    return measured - point.predicted + point.slopes @ point.parameters


def _assessed(point: _Point, measured: Floats) -> Fit:
    parameters, slopes = point.parameters, point.slopes
    if not point.separable or len(measured) <= len(parameters):
        return Fit(parameters, point.predicted, point.separable, None, None)
    totals = _linear_part(point, measured)
    return Fit(
        parameters, point.predicted, True, _intervals(slopes, totals, parameters), _left_out(slopes, totals)
    )


def _intervals(slopes: Floats, totals: Floats, parameters: Floats) -> Floats:
    """The wider of the classical interval and one that lets long runs be noisier than short ones (HC3)."""
    weights = np.linalg.pinv(slopes)
    residuals, freedom = totals - slopes @ weights @ totals, len(totals) - len(parameters)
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
        errors[run] = totals[run] - slopes[run] @ nnls(others, np.delete(totals, run))[0]
    return errors
