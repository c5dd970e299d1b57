"""The scenario's keys as flags, shared by every command that takes a scenario.

Values stay text here, so that flags and files are checked by the same rules.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from icssim.base.errors import InputError
from icssim.cli.own_schedules import ScheduleFiles
from icssim.scenario.keys import KEYS

ScenarioArgument = Annotated[
    str | None,
    typer.Argument(
        metavar="[SCENARIO]", help="A scenario file or a bundled scenario. Flags win over its keys."
    ),
]

_FLAGS = tuple(name for name, key in KEYS.items() if key.flag or key.is_switch)


def _parameter(name: str) -> inspect.Parameter:
    key, flag = KEYS[name], name.replace("_", "-")
    annotation: Any
    if key.is_switch:
        option = typer.Option(f"--{flag}/--no-{flag}", help=key.help, show_default=False)
        annotation = Annotated[bool | None, option]
    else:
        option = typer.Option(f"--{flag}", metavar=key.flag, help=key.help, show_default=False)
        repeatable = key.per_user or key.is_by_path
        annotation = Annotated[list[str] | None, option] if repeatable else Annotated[str | None, option]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)


def _as_key(name: str, value: Any, files: ScheduleFiles) -> tuple[str, Any]:
    """The key and the value that a flag stands for, as a file would write them."""
    key = KEYS[name]
    if key.takes_code:
        return name, files.schedules(value)
    if key.is_by_path:
        return name, _paths(name, value)
    if key.per_user and len(value) > 1:
        return key.per_user, value
    if key.per_user:
        return name, value[0]
    return name, value


def _paths(name: str, assignments: list[str]) -> dict[str, Any]:
    paths: dict[str, Any] = {}
    for assignment in assignments:
        path, _, value = (part.strip() for part in assignment.partition("="))
        if not path or not value:
            raise InputError(f"--{name} {assignment}: write {KEYS[name].flag}")
        if path in paths:
            raise InputError(f"--{name} {assignment}: this path is given twice; keep one")
        paths[path] = _distribution(name, value) if value.startswith("{") else value
    return paths


def _distribution(name: str, text: str) -> Any:
    import yaml

    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        raise InputError(
            f"--{name}: write a duration as in a file, such as {{mean: 9 ms, sd: 2 ms}}"
        ) from None


def scenario_flags(
    *, only: tuple[str, ...] = _FLAGS, without: tuple[str, ...] = (), with_code: tuple[str, ...] = ()
) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Add the flags to a command, whose parameter `keys` receives those that were given.

    `with_code` lists the command's own options that take a schedule, and so may name a function.
    """
    names = [name for name in only if name not in without]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @functools.wraps(command)
        def with_keys(**given: Any) -> None:
            files = ScheduleFiles()
            flags = {name: value for name in names if (value := given.pop(name)) not in (None, [])}
            keys = dict(_as_key(name, value, files) for name, value in flags.items())
            given |= {name: files.schedules(given[name]) for name in with_code if given[name]}
            command(keys=keys, **given)

        own = inspect.signature(command).parameters.values()
        parameters = [_parameter(name) for name in names]
        parameters += [each.replace(kind=each.KEYWORD_ONLY) for each in own if each.name != "keys"]
        with_keys.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_keys.__annotations__ = {each.name: each.annotation for each in parameters}
        return with_keys

    return decorate
