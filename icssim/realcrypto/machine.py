"""This machine as a scenario, built from times that were just measured."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.timing import pack_samples
from icssim.scenario import Scenario, load_scenario

Samples = Sequence[float]
UNMEASURED = (0.1,)
"""Stands in for samples where only a scenario's graph is wanted. No result is computed from it."""


def _timing(samples_ms: Samples) -> dict[str, str]:
    return {"packed_samples": pack_samples(np.asarray(samples_ms, dtype=float))}


def machine_scenario(
    create_ms: Samples, verify_ms: Samples, transfer_ms: Samples, *, algorithm: str, **keys: Any
) -> Scenario:
    operations = {"create": _timing(create_ms), "verify": _timing(verify_ms)}
    device = Device.model_validate({"name": "this-machine", "states": {"now": {algorithm: operations}}})
    rtt = _timing(transfer_ms) if len(transfer_ms) > 1 else transfer_ms[0]
    channel = Channel.model_validate({"name": "loopback", "rtt": rtt})
    return load_scenario(algorithm=algorithm, device=device, channel=channel, **keys)
