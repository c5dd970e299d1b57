"""This machine as a scenario, built from times that were just measured."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.timing import pack_samples
from icssim.protocols.graph import CREATE, HASH, HASH_ALGORITHM, VERIFY
from icssim.scenario import Scenario, load_scenario

Samples = Sequence[float]
UNMEASURED = (0.1,)
"""Stands in for samples where only a scenario's graph is wanted. No result is computed from it."""


def _timing(samples_ms: Samples) -> dict[str, str]:
    return {"packed_samples": pack_samples(np.asarray(samples_ms, dtype=float))}


def machine_scenario(
    create_ms: Samples,
    verify_ms: Samples,
    transfer_ms: Samples,
    hash_ms: Samples = UNMEASURED,
    *,
    algorithm: str,
    **keys: Any,
) -> Scenario:
    """The scenario of these keys on one device and one channel, which broadcasts."""
    times = {
        algorithm: {CREATE: _timing(create_ms), VERIFY: _timing(verify_ms)},
        HASH_ALGORITHM: {HASH: _timing(hash_ms)},
    }
    device = Device.model_validate({"name": "this-machine", "states": {"now": times}})
    rtt = _timing(transfer_ms) if len(transfer_ms) > 1 else transfer_ms[0]
    channel = Channel.model_validate({"name": "loopback", "rtt": rtt, "broadcast": True})
    return load_scenario(algorithm=algorithm, device=device, channel=channel, **keys)
