"""From the files that a benchmark tool or ping wrote to a device or channel profile."""

import math
import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from icssim.base.errors import InputError
from icssim.base.files import PathLike, protecting_inputs
from icssim.base.headings import time_unit
from icssim.base.units import parse_bit_s, parse_hz, parse_ms
from icssim.measurements.choosing import RowOption, choose, parse_choice
from icssim.measurements.findings import BLUETOOTH, IP, ROUND_TRIP, Findings, listed
from icssim.measurements.merging import merge
from icssim.measurements.readers import UNDER_AN_OPERATING_SYSTEM, pqm4, read_file
from icssim.measurements.retries import add_spread
from icssim.measurements.writing import NewProfile, check_output, new_profile, with_unit

_IP_PACKET_BYTES = 1472  # Ethernet's 1,500, less the headers of IP and ICMP
_L2CAP_PACKET_BYTES = 672  # its default MTU
_HIDDEN_SPREAD = {
    "range": "0.7..1",
    "source": "the spread that means hide under an operating system, as in the raw samples of x86-server and "
    "bouncy-castle-jvm",
}


@protecting_inputs()
def import_profile(
    files: PathLike | Sequence[PathLike],
    output: PathLike | None = None,
    *,
    name: str | None = None,
    state: str | Sequence[str] | None = None,
    unit: str | None = None,
    clock: str | None = None,
    implementation: str | None = None,
    timeout: str | float | None = None,
    algorithm: str | None = None,
    operation: str | None = None,
    row: RowOption = None,
    rate: str | None = None,
    force: bool = False,
) -> NewProfile:
    """Read measurements into one profile, and write it to any `output`. Only `force` replaces a file.

    `state` names the condition, once or for each file. `clock`, such as "24 MHz", turns cycles into
    time. `implementation` picks among pqm4's rows, and may list several, the preferred one first.
    `timeout` is how long a lost ping would hold the channel. With `rate`, such as "20 Mbit/s", round trips
    become those of an `ip` link, on which a message's size counts.

    `algorithm`, `operation` and `unit` fill in what a file does not say. `row` takes just the rows named: one
    or several of "NAME=ALGORITHM:OPERATION", or a mapping from NAME to "ALGORITHM:OPERATION".
    """
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    states: list[str | None] = [state] if state is None or isinstance(state, str) else list(state) or [None]
    _check_arguments(paths, states)
    check_output(output, force)
    clock_hz, timeout_ms = _flag("clock", clock, parse_hz), _flag("timeout", timeout, parse_ms)
    _flag("rate", rate, parse_bit_s)
    implementations = tuple((implementation or "").replace(",", " ").split())
    unit = None if unit is None else time_unit(unit)
    choice = parse_choice(algorithm, operation, row)
    found = [read_file(path, clock_hz, implementations, unit) for path in paths]
    _require_rows(found)
    used_flags = choose(found, choice)
    if not choice.rows:
        _require_rows(found)
    for each in found:
        add_spread(each)
    is_channel = _holds_round_trips(found)
    if is_channel and any(states):
        raise InputError("--state: a channel has no states; leave it out, and import each link on its own")
    merged = merge(found, states * len(paths) if len(states) == 1 else states)
    if is_channel and len(merged) > 1:
        raise InputError(
            f"{listed(map(str, paths))}: a summary from ping -q cannot be pooled; import it alone"
        )
    details = {
        key: listed(each.details[key] for each in found if key in each.details)
        for key in ("library", "clock")
    }
    head: dict[str, Any] = {
        "name": name or Path(output or paths[0]).stem,
        "source": "imported from "
        + listed(f"{Path(each.path).name} ({', '.join(each.formats)})" for each in found),
        "details": {key: text for key, text in details.items() if text},
        "notes": list(dict.fromkeys(note for each in found for note in each.notes)),
        "uncertain": {"speed": _HIDDEN_SPREAD} if any(map(_hides_spread, found)) else {},
    }
    warnings = [f"{each.path}: {report}" for each in found for report in each.skip_reports()]
    warnings += [warning for each in found for warning in each.warnings]
    unused = {
        "--unit": unit and not any(each.has_used_unit for each in found),
        "--clock": clock_hz and not details["clock"],
        "--implementation": implementations and not any(pqm4.NAME in each.formats for each in found),
        "--timeout": timeout_ms is not None and (not is_channel or rate is not None),
        "--rate": rate is not None and not is_channel,
        "--algorithm": algorithm and "--algorithm" not in used_flags,
        "--operation": operation and "--operation" not in used_flags,
    }
    warnings += [
        f"{flag} has no effect on these files; leave it out" for flag, idle in unused.items() if idle
    ]
    if is_channel:
        [[round_trips]] = [readings.values() for readings in merged.values()]
        head["provenance"] = round_trips.provenance
        sent, answered = sum(each.sent for each in found), sum(each.answered for each in found)
        if sent:
            head["details"]["replies"] = f"{answered} of {sent}"
        head |= _medium(found, has_rate=rate is not None)
        if rate is None:
            head |= _round_trip_loss(sent, answered, timeout_ms, warnings)
        else:
            head |= _ip_link(sent, answered, rate, warnings)
    skipped = tuple(
        {"file": each.path, "line": line, "content": content, "reason": reason}
        for each in found
        for reason, rows in each.skipped.items()
        for line, content in dict.fromkeys(rows)
    )
    return new_profile(head, merged, output, warnings, skipped)


def _check_arguments(paths: list[PathLike], states: list[str | None]) -> None:
    if not paths:
        raise InputError("no file to import; name at least one")
    if len(states) not in (1, len(paths)):
        raise InputError(
            f"--state is given {len(states)} times for {len(paths)} files; give one, or one a file"
        )


def _require_rows(found: list[Findings]) -> None:
    for each in found:
        if not each.readings:
            cause = ". It ".join(each.skip_reports()) or "holds no results"
            raise each.error(f"no usable row. Read as {each.formats[0]}, it {cause}")


def _flag(name: str, value: object, parse: Callable[[object], float]) -> float | None:
    try:
        return None if value is None else parse(value)
    except InputError as error:
        raise InputError(f"--{name} {value}: {error}") from None


def _hides_spread(found: Findings) -> bool:
    """Whether it gives means from a machine whose operating system makes single calls vary."""
    has_means = any(reading.samples is None for reading in found.readings)
    return has_means and not UNDER_AN_OPERATING_SYSTEM.isdisjoint(found.formats)


def _holds_round_trips(found: list[Findings]) -> bool:
    examples = {reading.label == ROUND_TRIP: each.path for each in found for reading in each.readings}
    if len(examples) > 1:
        raise InputError(
            f"{examples[True]} holds round trips and {examples[False]} a device's times; "
            "import them from separate files, one into a channel and one into a device"
        )
    return True in examples


def _medium(found: list[Findings], has_rate: bool) -> dict[str, Any]:
    """Whether the channel is shared, and the size up to which its round trips hold: one packet, or more."""
    pinged_over = {kind for each in found for kind in each.pinged_over}
    if len(pinged_over) > 1:
        raise InputError("ping and l2ping measure different links; import each from a file of its own")
    is_bluetooth = BLUETOOTH in pinged_over
    if has_rate:
        return {"shared": True} if is_bluetooth else {}
    payload = min(min(each.payloads, default=0) for each in found)
    packet = _L2CAP_PACKET_BYTES if is_bluetooth else _IP_PACKET_BYTES
    return {"shared": IP not in pinged_over, "covers_bytes": max(packet, payload)}


def _round_trip_loss(
    sent: int, answered: int, timeout_ms: float | None, warnings: list[str]
) -> dict[str, Any]:
    """A run needs to know what a loss costs, which ping cannot tell."""
    keys = {} if timeout_ms is None else {"timeout": with_unit(timeout_ms)}
    if sent == answered:
        return keys
    if timeout_ms is None:
        warnings.append(
            f"{sent - answered} of {sent} pings were lost, and ping does not tell how long a sender waits "
            "before repeating. To run on this channel, give --timeout, here or to run"
        )
    return {"loss": f"{100 * (sent - answered) / sent:.6g}%"} | keys


def _ip_link(sent: int, answered: int, rate: str, warnings: list[str]) -> dict[str, Any]:
    """An `ip` link loses single packets, and a ping is answered only if both of its packets arrive."""
    keys: dict[str, Any] = {"link": {"type": "ip", "rate": rate}}
    if sent > answered:
        loss = 1 - math.sqrt(answered / sent)
        keys["loss"] = f"{100 * loss:.6g}%"
        warnings.append(
            f"{sent - answered} of {sent} pings were lost. Each is two packets, so the link loses {loss:.3%} "
            "of its packets, if both directions are alike"
        )
    return keys
