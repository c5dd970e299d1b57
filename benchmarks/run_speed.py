"""`icssim run` as a user runs it, in processor time, each beside its baseline."""

import sys
import tempfile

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

LIBRARIES = "import numpy, scipy.special, simpy, yaml, typer, rich, pydantic"
FEW, MANY = 1000, 2_000_000


def run_json(profiles, **keys):
    return command(*ICSSIM, "run", "--json", *as_flags(schedule="parallelized", **keys, **profiles))


def further_replication(profiles):
    model, size = plain_model("parallelized", 5, 10), {"users": 5, "prolongations": 10}
    few, many, plain = best_of_each(
        lambda: run_json(profiles, replications=FEW, **size),
        lambda: run_json(profiles, replications=MANY, **size),
        lambda: [model.run() for _ in range(500)],
        clock=cpu_seconds,
    )
    ours, theirs = (many - few) / (MANY - FEW), plain / 500
    detail = f"{ours * 1e6:.2f} us against {theirs * 1e6:,.0f} us"
    report("A further replication of run --json", theirs / ours, "times", at_least=1200, detail=detail)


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
        further_replication(profiles)
        start_up()
        large_run(profiles)


if __name__ == "__main__":
    main()
