"""A profile of this machine, from real key generations, signatures, verifications and hashes."""

from collections.abc import Callable, Sequence
from pathlib import Path

from icssim import signers
from icssim.base.algorithms import algorithm_name
from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.base.version import __version__
from icssim.measurements import stopwatch
from icssim.measurements.merging import DEFAULT_STATE
from icssim.measurements.writing import NewProfile, check_output, new_profile

MOST_ROUNDS = 10_000
_THE_REPORTS = ("rsa-512", "rsa-768", "rsa-1024", "rsa-2048", "ecdsa-192", "ecdsa-239", "ecdsa-256")


def _available(spelling: str) -> str:
    if algorithm_name(spelling) == stopwatch.HASH:
        return stopwatch.HASH
    return signers.require_available(spelling)


def measure_profile(
    output: PathLike | None = None,
    *,
    algorithm: str | Sequence[str] | None = None,
    rounds: int = 100,
    keys: int = 20,
    name: str | None = None,
    state: str | None = None,
    force: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> NewProfile:
    """Time this machine, and write its profile to `output` if that is given. Only `force` replaces a file.

    `algorithm` is a name, a list or a comma-separated list; by default, sha-256 and all of the library.
    Each of the `rounds` gives a sample of signing and verifying, and each of the `keys` one of key
    generation. `progress` is called with the steps done and their total.
    """
    for flag, count in (("rounds", rounds), ("keys", keys)):
        if not 1 <= count <= MOST_ROUNDS:
            raise InputError(f"--{flag} {count}: outside the limits; give 1 to {MOST_ROUNDS:,}")
    check_output(output, force)
    given = ",".join([algorithm] if isinstance(algorithm, str) else algorithm or ())
    wanted = [_available(each) for each in given.split(",") if each.strip()]
    algorithms = list(dict.fromkeys(wanted)) or [*signers.available_algorithms(), stopwatch.HASH]
    missing = [] if wanted else [each for each in _THE_REPORTS if each not in algorithms]
    keys = min(keys, rounds)
    readings = stopwatch.measure(algorithms, rounds, keys, progress or (lambda done, total: None))
    details = stopwatch.machine_details()
    details["method"] = (
        f"{rounds} interleaved rounds, {keys} keys an algorithm, "
        f"messages of {stopwatch.MESSAGE_BYTES} bytes; a call under {stopwatch.SHORTEST_TIMING_MS} ms "
        "is repeated inside the timer, unless it retries at random"
    )
    reason = f"{details['library']} does not offer it"
    head = {
        "name": name or (Path(output).stem if output else "this-machine"),
        "description": f"{details['processor']}, {details['library']}",
        "source": f"icssim {__version__} profile measure, {details['date']}",
        "details": details,
        "unsupported": dict.fromkeys(missing, reason),
    }
    warnings = [f"the report's {each} is unavailable: {reason}. Nothing takes its place" for each in missing]
    times = {(reading.algorithm, reading.operation): reading for reading in readings}
    return new_profile(head, {state or DEFAULT_STATE: times}, output, warnings)
