"""`icssim run` as a user runs it, in processor time, each beside its baseline."""

import sys
import tempfile
from pathlib import Path

from measuring import (
    ICSSIM,
    as_flags,
    best_of_each,
    command,
    cpu_seconds,
    plain_model,
    report,
    write_profiles,
)
from plain_simpy import TcpModel

LIBRARIES = "import numpy, scipy.special, simpy, yaml, typer, rich, pydantic"
FEW, MANY = 1000, 2_000_000


def run_json(profiles, **keys):
    return command(*ICSSIM, "run", "--json", *as_flags(schedule="parallelized", **keys, **profiles))


def further_replication(name, target, keys, model, count):
    size = {"users": 5, "prolongations": 10}
    few, many, plain = best_of_each(
        lambda: run_json(keys, replications=FEW, **size),
        lambda: run_json(keys, replications=count, **size),
        lambda: [model.run() for _ in range(500)],
        clock=cpu_seconds,
    )
    ours, theirs = (many - few) / (count - FEW), plain / 500
    detail = f"{ours * 1e6:.2f} us against {theirs * 1e6:,.0f} us"
    report(
        f"A further replication of run --json, {name}", theirs / ours, "times", at_least=target, detail=detail
    )


def served_replications(profiles, folder):
    """Workloads that the shortcut does not cover."""
    lossy = Path(folder, "lossy.yaml")
    lossy.write_text("link: {type: ip, rate: 100 Mbit/s, rtt: 80 ms}\nloss: 5%")  # `internet`, with loss
    tcp = plain_model("parallelized", 5, 10, kind=TcpModel, round_trip=80, wire_ms=196 * 8e-5, loss=0.05)
    first_come = plain_model("parallelized", 5, 10)
    further_replication("first come", 8, profiles | {"timing": "first-come"}, first_come, 30_000)
    further_replication("on TCP with 5% loss", 200, profiles | {"channel": lossy}, tcp, 400_000)


def quorums():
    plain, quorum, improved = best_of_each(
        lambda: command(*ICSSIM, "run", "--users", "5"),
        lambda: command(*ICSSIM, "run", "threshold-signing"),
        lambda: command(*ICSSIM, "run", "threshold-signing", "--sensitivity"),
        clock=cpu_seconds,
    )
    for name, ours, most in (("", quorum, 2.5), (" --sensitivity", improved, 6)):
        detail = f"{ours:.2f} s against {plain:.2f} s"
        report(
            f"run threshold-signing{name}, over 5 users", ours / plain, "times", at_most=most, detail=detail
        )


def large_quorums():
    """Nothing is random on the first device, so one replication stands for all. On the second, all is."""
    frost = [*ICSSIM, "run", "--protocol", "frost", "--users", "101", "--set", "steps.threshold=67"]
    devices = ("phone-big", "x86-server")
    plain, *times = best_of_each(
        lambda: command(*ICSSIM, "run"),
        *(lambda device=device: command(*frost, "--device", device) for device in devices),
        rounds=2,
        clock=cpu_seconds,
    )
    for device, ours in zip(devices, times, strict=True):
        name, detail = f"FROST for 67 of 100 on {device}", f"{ours:.2f} s against {plain:.2f} s"
        report(f"{name}, over a plain run", ours / plain, "times", at_most=10, detail=detail)


def growth():
    """The time of a command that does no work is taken off both sides."""
    aborting = [*ICSSIM, "run", "--abort", "2@5s", "--prolongations"]
    planning = [*ICSSIM, "plan", "--deadline", "1h", "--users"]
    idle, *times = best_of_each(
        lambda: command(*ICSSIM, "run", "--replications", "1", "--prolongations", "1"),
        *(lambda size=size: command(*aborting, size) for size in ("100", "1000")),
        *(lambda size=size: command(*planning, size) for size in ("10", "30")),
        rounds=2,
        clock=cpu_seconds,
    )
    cases = {
        "run --abort, 100 to 1,000 prolongations": 10,
        "plan, 10 to 30 users": tasks(30, 1) / tasks(10, 1),
    }
    for (name, more_tasks), small, large in zip(cases.items(), times[::2], times[1::2], strict=True):
        share, detail = (large - idle) / (small - idle) / more_tasks, f"{small:.1f} s to {large:.1f} s"
        report(f"{name}, over its tasks' growth", share, "times", at_most=1.2, detail=detail)


def start_up():
    ours, imports = best_of_each(
        lambda: command(*ICSSIM, "run"),
        lambda: command(sys.executable, "-c", LIBRARIES),
        rounds=10,
        clock=cpu_seconds,
    )
    detail = f"{ours:.2f} s against {imports:.2f} s"
    report(
        "Plain icssim run, over importing its libraries", ours / imports, "times", at_most=1.5, detail=detail
    )


def large_run(profiles):
    """Plain SimPy would take half an hour, so it is timed on a small group, where a task costs it least."""
    memory, model = [], plain_model("parallelized", 5, 10)
    ours, small = best_of_each(
        lambda: memory.append(run_json(profiles, users=50, prolongations=100, replications=1000)),
        lambda: [model.run() for _ in range(500)],
        rounds=3,
        clock=cpu_seconds,
    )
    plain = small / (500 * tasks(5, 10)) * 1000 * tasks(50, 100)
    detail = f"{ours:.1f} s against {plain / 60:.0f} min"
    report("run --json, 50 users and 100 prolongations", plain / ours, "times", at_least=300, detail=detail)
    report("Memory for that run", max(memory), "MB", at_most=250)


def tasks(users, prolongations):
    """Creations, verifications and exchanges."""
    return prolongations * (users + 1.5 * users * (users - 1))


def main():
    with tempfile.TemporaryDirectory() as folder:
        profiles = write_profiles(folder)
        further_replication("planned", 1200, profiles, plain_model("parallelized", 5, 10), MANY)
        served_replications(profiles, folder)
        quorums()
        large_quorums()
        growth()
        start_up()
        large_run(profiles)


if __name__ == "__main__":
    main()
