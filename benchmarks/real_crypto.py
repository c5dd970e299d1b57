"""How well the model predicts real signatures. Run it on a quiet machine."""

import tempfile
from pathlib import Path

from measuring import ICSSIM, command, report, seconds

import icssim
from icssim.protocols.schedules import SCHEDULES


def validate_errors():
    classic = icssim.validate(algorithm="rsa-512,rsa-2048,ecdsa-256")
    print(", ".join(classic.method[key] for key in ("machine", "library", "clock")))
    each = ", ".join(f"{row['algorithm']} {row['median_error']:.1%}" for row in classic.errors)
    report("validate: median error", 100 * classic.median_error, "%", at_most=5, detail=each)
    # ML-DSA's signing time varies so widely that 12 runs show mostly chance.
    for runs in (12, 100):
        (row,) = icssim.validate(algorithm="ml-dsa-44", runs=runs).errors
        chance = f"chance alone gives up to {row['noise']:.1%}"
        report(f"validate: ml-dsa-44, {runs} runs", 100 * row["median_error"], "%", detail=chance)
    report("validate: the default run", seconds(lambda: command(*ICSSIM, "validate")), "s", at_most=30)


def live_errors():
    with tempfile.TemporaryDirectory() as folder:
        contract = Path(folder, "contract.txt")
        contract.write_text("One record for two tickets.\n")
        for schedule in SCHEDULES:
            for users in (2, 3):
                run = icssim.live(
                    contract, Path(folder, "signed"), schedule=schedule, users=users, rtt="20 ms"
                )
                if run.error is None:
                    raise RuntimeError(f"live did not complete: {run.failure}")
                report(f"live at 20 ms: {schedule}, {users} users", 100 * abs(run.error), "%", at_most=5)


if __name__ == "__main__":
    validate_errors()
    live_errors()
