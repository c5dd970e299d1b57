"""How well the model predicts real signatures. Run it on a quiet machine; it takes about a minute."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from icssim.protocols.schedules import SCHEDULES
from icssim.studies.live import live
from icssim.studies.validate import validate

ERROR_TARGET, ERROR_AIM, DEFAULT_RUN_TARGET_S = 0.05, 0.02, 30


def report(what: str, figure: str, target: str = "", met: bool = True) -> bool:
    print(f"{what:<62}{figure:>8}  {target and f'{target}: ' + ('met' if met else 'MISSED')}".rstrip())
    return met


def validate_errors() -> list[bool]:
    classic, post_quantum = validate(algorithm="rsa-512,rsa-2048,ecdsa-256"), validate(algorithm="ml-dsa-44")
    print(", ".join(classic.method[key] for key in ("machine", "library", "clock")))
    error, what = classic.median_error, "validate: median error over rsa-512, rsa-2048, ecdsa-256"
    met = report(what, f"{error:.1%}", f"at most {ERROR_TARGET:.0%}", error <= ERROR_TARGET)
    report("", "", f"aim of {ERROR_AIM:.0%}", error <= ERROR_AIM)
    for row in (*classic.errors, *post_quantum.errors):
        what = f"validate: {row['algorithm']} (by chance, up to {row['noise']:.1%})"
        report(what, f"{row['median_error']:.1%}")
    # ML-DSA's signing time varies so widely that the default runs show mostly chance.
    (row,) = validate(algorithm="ml-dsa-44", runs=100).errors
    report(
        f"validate: ml-dsa-44, 100 runs (by chance, up to {row['noise']:.1%})", f"{row['median_error']:.1%}"
    )
    return [met]


def default_run_time() -> list[bool]:
    start = time.perf_counter()
    finished = subprocess.run([sys.executable, "-m", "icssim", "validate"], capture_output=True, check=False)
    took_s = time.perf_counter() - start
    what = f"validate: the default run, from start-up to exit code {finished.returncode}"
    met = took_s < DEFAULT_RUN_TARGET_S and not finished.returncode
    return [report(what, f"{took_s:.1f} s", f"under {DEFAULT_RUN_TARGET_S} s", met)]


def live_errors() -> list[bool]:
    met = []
    with tempfile.TemporaryDirectory() as folder:
        contract = Path(folder, "contract.txt")
        contract.write_text("One record for two tickets.\n")
        for schedule in SCHEDULES:
            for users in (2, 3):
                run = live(contract, Path(folder, "signed"), schedule=schedule, users=users, rtt="20 ms")
                if run.error is None:
                    sys.exit(f"live did not complete: {run.failure}")
                what, within = f"live at 20 ms: {schedule}, {users} users", abs(run.error) <= ERROR_TARGET
                met.append(report(what, f"{run.error:+.1%}", f"within {ERROR_TARGET:.0%}", within))
    return met


if __name__ == "__main__":
    if hasattr(os, "getloadavg"):
        print(f"Load before the start: {os.getloadavg()[0]:.2f} on {os.cpu_count()} cores")
    sys.exit(0 if all([*validate_errors(), *default_run_time(), *live_errors()]) else 1)
