"""What the benchmarks share: lognormal profiles, timers, and a line of the report."""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import yaml
from plain_simpy import Model

# The means of generic-2009 and bluetooth-600ms, each with a standard deviation of a tenth.
MEANS = {"rsa-512": (50, 7), "rsa-1024": (360, 28.8), "rsa-2048": (2650, 106), "ecdsa-192": (1750, 2275)}
RTT = 600
ICSSIM = [sys.executable, "-m", "icssim"]


def write_profiles(folder):
    """Returns the keys that select the profiles."""

    def spread(mean):
        return {"mean": mean, "sd": mean / 10}

    times = {name: {"create": spread(c), "verify": spread(v)} for name, (c, v) in MEANS.items()}
    device, channel = Path(folder, "device.yaml"), Path(folder, "channel.yaml")
    device.write_text(yaml.safe_dump({"states": {"idle": times}}))
    channel.write_text(yaml.safe_dump({"rtt": spread(RTT)}))
    return {"device": str(device), "channel": str(channel)}


def as_flags(**keys):
    return [word for key, value in keys.items() for word in (f"--{key}", str(value))]


def plain_model(schedule, users, prolongations, algorithm="rsa-1024", kind=Model, **link):
    spreads = [(mean, mean / 10) for mean in (*MEANS[algorithm], RTT)]
    return kind(schedule, users, prolongations, *spreads, **link)


def seconds(call):
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def cpu_seconds(call):
    """The processor time of a call, with that of the commands that it runs."""

    def used():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = used()
    call()
    return used() - start


def best_of_each(*calls, rounds=5, clock=seconds):
    """The least time of each call. They take turns, so that a busy moment hits them alike."""
    return [
        min(times) for times in zip(*([clock(call) for call in calls] for _ in range(rounds)), strict=True)
    ]


def command(*words):
    """Run a command, and return its peak memory in MB."""
    process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"failed: {' '.join(words)}")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(name, value, unit, *, at_least=None, at_most=None, detail=""):
    target = verdict = ""
    if at_least or at_most:
        target = f"at least {at_least:g}" if at_least else f"at most {at_most:g}"
        verdict = "met" if (value >= at_least if at_least else value <= at_most) else "MISSED"
    shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"{name:<62}{shown:>7} {unit:<6}{target:<15}{verdict:<8}{detail}".rstrip(), flush=True)
