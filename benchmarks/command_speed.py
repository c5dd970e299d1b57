"""Whole commands, start-up included: help, sweeps, workers, memory and plans."""

import random
import sys
import tempfile
from itertools import product
from pathlib import Path

from measuring import ICSSIM, as_flags, best_of_each, command, plain_model, report, seconds, write_profiles

from icssim.protocols.schedules import SCHEDULES

KEY_SIZES = ("rsa-512", "rsa-1024", "rsa-2048")


def start_up():
    ours, pandas = best_of_each(
        lambda: command(*ICSSIM, "--help"), lambda: command(sys.executable, "-c", "import pandas")
    )
    report("icssim --help over importing pandas", ours / pandas, "times", at_most=1, detail=f"{ours:.2f} s")


def plain_sweep_seconds():
    """Estimated from 120 of the 1,440 points, with 20 replications of each."""
    points = list(product(SCHEDULES, range(2, 6), range(1, 31), KEY_SIZES))
    models = [plain_model(*point) for point in random.Random(1).sample(points, 120)]
    (sampled,) = best_of_each(lambda: [model.run() for model in models for _ in range(20)], rounds=2)
    return sampled * len(points) / 120 * 10_000 / 20


def sweeps(profiles, output):
    def sweep(**keys):
        space = {
            "schedule": "report",
            "users": "2..5",
            "prolongations": "1..30",
            "algorithm": ",".join(KEY_SIZES),
        }
        return lambda: command(
            *ICSSIM, "sweep", "--force", "--no-closing", *as_flags(**space | keys, **profiles, output=output)
        )

    one, two = best_of_each(sweep(replications=10_000), sweep(replications=10_000, jobs=2), rounds=2)
    plain = plain_sweep_seconds()
    detail = f"{one:.1f} s against {plain / 3600:.1f} h"
    report(
        "Sweep of 1,440 points, 10,000 replications each", plain / one, "times", at_least=150, detail=detail
    )
    report("The same with --jobs 2, over --jobs 1", one / two, "times", at_least=1.5, detail=f"{two:.1f} s")
    few, many = best_of_each(
        sweep(prolongations=10, seed="1..3"), sweep(prolongations=10, seed="1..30"), rounds=1
    )
    report("Ten times the points", many / few, "times", at_most=12)


def memory(profiles):
    flags = as_flags(schedule="parallelized", users=5, prolongations=10, replications=10_000_000, **profiles)
    report("Memory for 10 million replications", command(*ICSSIM, "run", *flags), "MB", at_most=500)


def planning(profiles):
    """Both commands cover the same points: the round-robin order, with closing."""
    algorithms = ",".join((*KEY_SIZES, "ecdsa-192"))
    space = as_flags(
        users=5,
        prolongations="1..100",
        algorithm=algorithms,
        order="round-robin",
        deadline="5min",
        **profiles,
    )
    plan = seconds(lambda: command(*ICSSIM, "plan", *space))
    sweep = seconds(
        lambda: command(*ICSSIM, "sweep", *space, "--schedule", "all", "--timing", "lockstep,overlapped")
    )
    report(
        "A plan, over sweeping its space",
        plan / sweep,
        "times",
        at_most=0.2,
        detail=f"{plan:.1f} s against {sweep:.0f} s",
    )


def main():
    with tempfile.TemporaryDirectory() as folder:
        profiles = write_profiles(folder)
        start_up()
        sweeps(profiles, Path(folder, "sweep.csv"))
        memory(profiles)
        planning(profiles)


if __name__ == "__main__":
    main()
