"""A new link or schedule is one file, and changes nothing about the others."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import icssim

CAN = """
from typing import Annotated, Literal
from pydantic import BeforeValidator
from icssim.base.units import parse_bit_s
from icssim.profiles.links.model import Frames, LinkModel, Transmission

class Bus(LinkModel):
    bandwidth: Annotated[float, BeforeValidator(parse_bit_s)]

    def transmit(self, payload):
        return Transmission((Frames(1, 8000 * payload / self.bandwidth),))

class Can(Bus):
    type: Literal["can"]

class CanFd(Can):
    type: Literal["can_fd"]
"""
HUB = """
from icssim.protocols.schedules.star import Star

class Hub(Star):
    name = "hub"
"""
TRIAL = """
import json, icssim
from icssim.profiles.channel import Channel
from icssim.studies.sweep.answer import SweepAnswer

def bus(kind):
    return Channel.model_validate({"name": kind, "link": {"type": kind, "bandwidth": "8 kbit/s"}})

def shown(channel, low, high):
    keys = {"channel": channel, "replications": 1}
    result = icssim.run(**keys, set={"link.bandwidth": low})
    table = icssim.sweep(**keys, set={"link.bandwidth": [low, high]})
    answer = SweepAnswer(table)
    legends = icssim.sweep(**keys, users="2..5", set={"link.bandwidth": [low, high]})
    return {
        "column": list(table["link.bandwidth"]),
        "run": str(result),
        "sweep": answer._repr_html_(),
        "paper": " ".join(answer._for_a_paper().header),
        "axis": icssim.plot_sweep(table).axes[0].get_xlabel(),
        "legend": " ".join(text.get_text() for text in icssim.plot_sweep(legends).legends[0].texts),
        "plan": str(icssim.plan(channel=channel, deadline="1 d", users=2, prolongations=1,
                                schedule="parallelized", set={"link.bandwidth": [low, high]})),
    }

steps = [{"from": 1, "to": 2, "bytes": 100}]
print(json.dumps({
    "subclass_ms": icssim.run(steps=steps, users=2, device="nrf52840", channel=bus("can_fd")).time_ms["mean"],
    "schedules": [icssim.run(schedule=name, replications=1).time_ms["mean"] for name in ("star", "hub")],
    "lora": shown("lora-sf7", "250 kHz", "500 kHz"),
    "can": shown(bus("can"), "250 kbit/s", "500 kbit/s"),
}))
"""


@pytest.fixture(scope="module")
def extended(tmp_path_factory):
    """What a copy of the package answers, with a file of links and a file with a schedule added."""
    root, copy = Path(icssim.__file__).parents[1], tmp_path_factory.mktemp("extended")
    for folder in ("icssim", "device_profiles", "scenarios"):
        shutil.copytree(root / folder, copy / folder)
    (copy / "icssim/profiles/links/can.py").write_text(CAN)
    (copy / "icssim/protocols/schedules/hub.py").write_text(HUB)
    environment = os.environ | {"PYTHONPATH": str(copy)}
    trial = subprocess.run(
        [sys.executable, "-c", TRIAL], cwd=copy, env=environment, capture_output=True, text=True, check=False
    )
    assert trial.returncode == 0, trial.stderr
    return json.loads(trial.stdout)


def test_a_subclass_registers_itself_at_any_depth(extended):
    assert extended["subclass_ms"] == 100
    star_ms, hub_ms = extended["schedules"]
    assert hub_ms == star_ms


@pytest.mark.parametrize(("link", "unit", "other"), [("lora", "kHz", "bit/s"), ("can", "kbit/s", "Hz")])
def test_two_links_give_one_key_their_own_units(extended, link, unit, other):
    shown = dict(extended[link])
    assert shown.pop("column") == [250_000, 500_000]
    assert [place for place, text in shown.items() if unit not in text or other in text] == []
