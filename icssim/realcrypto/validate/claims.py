"""The report's ratios and claims, held against what was measured here.

Source: Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing, sections III and IV.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icssim.analysis.cost_model import signature_share
from icssim.base.algorithms import lookup
from icssim.realcrypto.validate.evidence import Estimate, Evidence, value
from icssim.realcrypto.validate.trial_cases import TrialCase

# Table I, a figure a phone. The report gives one ECDSA ratio for all its curves.
_ECDSA_INNER = (1.2913, 1.2952, 1.2842)
_INNER = {
    "rsa-512": (0.1429, 0.1333, 0.1458, 0.1435),
    "rsa-768": (0.0994, 0.1000, 0.1032, 0.0978),
    "rsa-1024": (0.0777, 0.0781, 0.0784, 0.0754),
    "rsa-2048": (0.0394, 0.0389, 0.0396, 0.0379),
    "ecdsa-192": _ECDSA_INNER,
    "ecdsa-256": _ECDSA_INNER,
}
# Table II.
_OUTER = {
    "rsa-512": 1,
    "rsa-768": 3.18,
    "rsa-1024": 7.19,
    "rsa-2048": 52.39,
    "ecdsa-192": 1,
    "ecdsa-256": 1.94,
}
# Table IV sets these side by side as comparably strong.
_PEERS = {"rsa-1024": "ecdsa-192", "rsa-2048": "ecdsa-256"}
_ALIKE = 0.1  # the report's own phones differ by up to 6% either way
_SURE = 0.95

REPORT_ALGORITHMS = tuple(_INNER)


def report_inner(algorithm: str) -> float | None:
    return fmean(_INNER[algorithm]) if algorithm in _INNER else None


def report_outer(algorithm: str, base: str) -> float | None:
    return _OUTER[algorithm] / _OUTER[base] if algorithm in _OUTER and base in _OUTER else None


class _Part(NamedTuple):
    """One instance of a claim: a figure, and whether it bears the claim out in each resample."""

    label: str
    figure: Estimate
    holds: NDArray[np.bool_]


_Parts = Iterator[_Part]
_CLAIMS: list[tuple[str, str, str, Callable[[Evidence], _Parts]]] = []


def _claim(section: str, text: str, figure: str) -> Callable[[Callable[[Evidence], _Parts]], None]:
    return lambda parts: _CLAIMS.append((section, text, figure, parts))


def _alike(label: str, ratio: Estimate) -> _Part:
    return _Part(label, ratio, abs(ratio - 1) <= _ALIKE)


def _pairs(evidence: Evidence) -> Iterator[tuple[TrialCase, TrialCase]]:
    """Each semi-sequential case with its parallelized one."""
    for case in evidence.report_cases:
        parallelized = case._replace(schedule="parallelized")
        if case.schedule == "semi-sequential" and parallelized in evidence.report_cases:
            yield case, parallelized


def _against_parallelized(evidence: Evidence, family: str) -> Iterator[tuple[TrialCase, Estimate]]:
    for case, parallelized in _pairs(evidence):
        if lookup(case.algorithm).family == family:
            yield case, evidence.measured(case) / evidence.measured(parallelized)


@_claim("III-B", "RSA verifies faster than it signs", "inner ratio")
def _rsa_verifies_faster(evidence: Evidence) -> _Parts:
    for name in evidence.family("rsa"):
        yield _Part(name, evidence.inner(name), evidence.inner(name) < 1)


@_claim("III-B", "RSA's inner ratio falls as the key grows", "over that of the next shorter key")
def _rsa_inner_falls(evidence: Evidence) -> _Parts:
    for shorter, longer in pairwise(evidence.family("rsa")):
        step = evidence.inner(longer) / evidence.inner(shorter)
        yield _Part(longer, step, step < 1)


@_claim("III-B", "ECDSA verifies more slowly than it signs", "inner ratio")
def _ecdsa_verifies_slower(evidence: Evidence) -> _Parts:
    for name in evidence.family("ecdsa"):
        yield _Part(name, evidence.inner(name), evidence.inner(name) > 1)


@_claim("III-B", "ECDSA's inner ratio is the same for every curve", "over that of the shortest")
def _ecdsa_inner_is_constant(evidence: Evidence) -> _Parts:
    for name in evidence.family("ecdsa")[1:]:
        yield _alike(name, evidence.inner(name) / evidence.inner(evidence.base(name)))


@_claim("III-B", "Inner ratios are the same on every device", "over the report's")
def _inner_carries_over(evidence: Evidence) -> _Parts:
    for name in evidence.algorithms:
        if printed := report_inner(name):
            yield _alike(name, evidence.inner(name) / printed)


@_claim("III-C", "Outer ratios are the same on every device", "over the report's")
def _outer_carries_over(evidence: Evidence) -> _Parts:
    for name in evidence.algorithms:
        if name != evidence.base(name) and (printed := report_outer(name, evidence.base(name))):
            yield _alike(name, evidence.outer(name) / printed)


@_claim("III-F", "RSA signs faster than ECDSA of like strength", "RSA's time over ECDSA's")
def _rsa_signs_faster(evidence: Evidence) -> _Parts:
    for rsa, ecdsa in _PEERS.items():
        if rsa in evidence.create and ecdsa in evidence.create:
            ratio = evidence.create[rsa] / evidence.create[ecdsa]
            yield _Part(f"{rsa} and {ecdsa}", ratio, ratio < 1)


@_claim("III-F", "Eq. 2 gives the time of parallelized signing", "measured over Eq. 2")
def _equation_2_gives_the_time(evidence: Evidence) -> _Parts:
    for case in evidence.report_cases:
        formula = evidence.formula(case)
        if case.schedule == "parallelized" and formula is not None:
            yield _alike(f"{case.algorithm}, {case.users} users", evidence.measured(case) / formula)


@_claim("IV-A", "Semi-sequential saves the signatures of Eq. 3", "share of parallelized")
def _signatures_are_saved(evidence: Evidence) -> _Parts:
    for case, parallelized in _pairs(evidence):
        fewer, more = (evidence.outcomes[each][0].sign_calls for each in (case, parallelized))
        share = np.full_like(evidence.measured(case), fewer / more)
        yield _Part(f"{case.users} users", share, np.isclose(share, signature_share(*case[1:3])))


@_claim("IV-B", "With RSA, semi-sequential is faster once g > n", "its time over parallelized")
def _rsa_saves_time(evidence: Evidence) -> _Parts:
    for case, ratio in _against_parallelized(evidence, "rsa"):
        if case.prolongations > case.users:
            yield _Part(f"{case.algorithm}, {case.users} users", ratio, ratio < 1)


@_claim("IV-B", "With ECDSA, semi-sequential is slower for n > 2", "its time over parallelized")
def _ecdsa_loses_time(evidence: Evidence) -> _Parts:
    for case, ratio in _against_parallelized(evidence, "ecdsa"):
        if case.users > 2:
            yield _Part(f"{case.algorithm}, {case.users} users", ratio, ratio > 1)


def judge_claims(evidence: Evidence) -> list[dict[str, Any]]:
    """A claim `holds` or `fails` only if 95% of the resamples say so. Else it is `unclear` or `untested`."""
    judged = []
    for section, text, figure, find_parts in _CLAIMS:
        status, parts = "untested", list(find_parts(evidence))
        if parts:
            support = np.all([part.holds[1:] for part in parts], axis=0).mean()
            status = _status(support)
        values = {part.label: value(part.figure) for part in parts}
        judged.append(
            {"claim": text, "section": section, "status": status, "figure": figure, "values": values}
        )
    return judged


def _status(support: float) -> str:
    """`support` is the share of the resamples in which the claim holds."""
    if support >= _SURE:
        return "holds"
    return "fails" if support <= 1 - _SURE else "unclear"
