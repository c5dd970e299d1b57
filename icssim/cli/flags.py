"""The scenario's keys as flags, shared by every command that takes a scenario.

Values stay text here, so that flags and files are checked by the same rules.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

ScenarioArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[SCENARIO]", help="A scenario file or a bundled scenario. Flags win over its keys."
    ),
]

_SWITCH, _REPEATABLE = "switch", "repeatable"
_FLAGS: dict[str, tuple[str, ...]] = {
    "schedule": (
        "NAME",
        "parallelized, semi-sequential, piggybacked-parallelized, piggybacked-semi-sequential, or all.",
    ),
    "users": ("N", "The size of the group."),
    "prolongations": ("G", "The number of levels to sign."),
    "validity": ("TIME", "How long the contract holds; with --risk, in place of --prolongations."),
    "risk": ("TIME", "The length of one level, such as 4h."),
    "algorithm": ("NAME", "Such as rsa-1024, ecdsa-256 or ml-dsa-44."),
    "device": (
        "DEVICE",
        "A bundled name or a path: once for everyone, once per user, or PARTY=DEVICE.",
        _REPEATABLE,
    ),
    "state": ("STATE", "The devices' condition: once for everyone, or once per user.", _REPEATABLE),
    "channel": ("CHANNEL", "A bundled name or a path."),
    "rtt": ("TIME", "A constant round trip, in place of --channel."),
    "order": ("NAME", "round-robin (the default), rotating, bounce-back, almost-arbitrary or chaotic."),
    "timing": ("NAME", "lockstep (the default) or overlapped."),
    "closing": ("", "Add the lap that gives everyone on a ring the final contract.", _SWITCH),
    "cold_start": ("", "Charge each device's slower first execution once.", _SWITCH),
    "keygen": ("", "Start with key generation.", _SWITCH),
    "certificates": ("N", "Start with every pair verifying N certificates and answering a challenge."),
    "envelope": ("BYTES", "Sent with each contract signature on a link model; 16 by default."),
    "protocol": ("NAME", "Group key agreement in place of a schedule: ake1, tgdh, llk or mti-a0."),
    "event": ("NAME", "For --protocol: setup (the default), join or leave."),
    "loss": ("SHARE", "The chance that an attempt is lost, such as 5%."),
    "timeout": ("TIME", "How long a lost attempt holds the channel."),
    "retries": ("N", "The repeats after which a run has failed."),
    "battery": ("CAPACITY", "For signings per charge, such as '1200 mAh at 3.7 V' or 4.4Wh."),
    "abort": ("USER@TIME", "That user falls silent at that time, such as 2@1.5s."),
    "deadline": ("TIME", "The time within which the run should finish."),
    "quantile": ("Q", "At which the deadline is judged; p95 by default."),
    "replications": ("N", "1000 by default."),
    "seed": ("N", "Of the random numbers; fixed by default."),
    "engine": ("NAME", "auto (the default), simpy or batch. All give the same numbers."),
}


def _parameter(key: str, metavar: str, text: str, kind: str = "") -> inspect.Parameter:
    flag = key.replace("_", "-")
    annotation: Any
    if kind == _SWITCH:
        annotation = Annotated[
            bool | None, typer.Option(f"--{flag}/--no-{flag}", help=text, show_default=False)
        ]
    else:
        option = typer.Option(f"--{flag}", metavar=metavar, help=text, show_default=False)
        annotation = Annotated[list[str] | None, option] if kind else Annotated[str | None, option]
    return inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def scenario_flags(
    *, only: tuple[str, ...] = tuple(_FLAGS), without: tuple[str, ...] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the flags to a command, whose parameter `keys` receives those that were given."""
    names = [key for key in only if key not in without]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_keys(**given: Any) -> None:
            keys = {key: value for key in names if (value := given.pop(key)) not in (None, [])}
            for key in {"device", "state"} & keys.keys():
                values = keys.pop(key)
                keys |= {key: values[0]} if len(values) == 1 else {f"{key}s": values}
            command(keys=keys, **given)

        own = inspect.signature(command).parameters.values()
        parameters = [_parameter(key, *_FLAGS[key]) for key in names]
        parameters += [each.replace(kind=each.KEYWORD_ONLY) for each in own if each.name != "keys"]
        with_keys.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_keys.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_keys

    return decorate
