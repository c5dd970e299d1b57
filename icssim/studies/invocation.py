"""How a study was asked for, so that its report can say how to repeat it."""

import os
import shlex
from collections.abc import Mapping
from typing import Any, NamedTuple

from icssim.base.files import PathLike
from icssim.profiles.uncertainty import Uncertain
from icssim.protocols.schedules.own import name_of, source_of
from icssim.scenario.declaration import Shape
from icssim.scenario.keys import KEYS
from icssim.scenario.request import for_one_run, gather

_WITH_AXES = ("sweep", "plan", "break_even")
_REPEATED_FLAGS = {key.per_user: name for name, key in KEYS.items() if key.per_user}


class Call(NamedTuple):
    """A public function's name, with what it was given."""

    function: str
    scenario: PathLike | None
    keys: Mapping[str, Any]

    @property
    def command(self) -> str | None:
        """The command line that does the same, or None if flags cannot say it."""
        try:
            flags = [word for name, value in self._given.items() for word in self._flags(name, value)]
        except _NoFlagError:
            return None
        command = "run" if self.function == "compare" else self.function.replace("_", "-")
        return shlex.join(["icssim", command, *self._arguments, *flags])

    @property
    def text(self) -> str:
        """The command line, or else the call in Python."""
        keywords = (f"{name}={_python(value)}" for name, value in self._given.items())
        return (
            self.command or f"icssim.{self.function}({', '.join([*map(repr, self._arguments), *keywords])})"
        )

    @property
    def _arguments(self) -> list[str]:
        return [os.fspath(self.scenario)] if self.scenario else []

    @property
    def _given(self) -> dict[str, Any]:
        keys = self.keys if self.function in _WITH_AXES else for_one_run(self.keys)
        return {name: value for name, value in keys.items() if value is not None}

    def _flags(self, name: str, value: Any) -> list[str]:
        flag = "--" + _REPEATED_FLAGS.get(name, name).replace("_", "-")
        if flag in ("--device", "--channel") and isinstance(value, Mapping) and not _names_only(name, value):
            raise _NoFlagError
        if flag == "--battery" and isinstance(value, Mapping):
            return [word for party, each in value.items() for word in (flag, f"{party}={_word(each)}")]
        if name == "protocol" and all(map(callable, value if isinstance(value, list) else [value])):
            flag = "--steps"
        if name in _REPEATED_FLAGS:
            return [word for each in self._one_by_one(value) for word in (flag, each)]
        key = KEYS.get(name)
        if key and key.shape is Shape.RANGES:
            value = {path: Uncertain.model_validate(each).range for path, each in value.items()}
        if key and key.is_by_path:
            return [word for path, each in value.items() for word in (flag, f"{path}={_words(each)}")]
        if isinstance(value, bool):
            return [flag if value else flag.replace("--", "--no-")]
        if key and not key.flag:
            raise _NoFlagError
        return [flag, _words(value)]

    def _one_by_one(self, group: Any) -> list[str]:
        """A flag can name a party, but only a file can introduce her."""
        if (
            isinstance(group, Mapping)
            and self.scenario
            and set(group) <= set(gather(self.scenario, {}).names)
        ):
            return [f"{party}={_word(each)}" for party, each in group.items()]
        if (
            not isinstance(group, list | tuple)
            or len(group) < 2
            or any(isinstance(each, Mapping | list | tuple) for each in group)
        ):
            raise _NoFlagError
        return [_word(each) for each in group]


class _NoFlagError(Exception):
    """No flag can give this value."""


def _names_only(key: str, value: Mapping[str, Any]) -> bool:
    """Whether this gives parties their devices by name, and holds no profile."""
    return key == "devices" and not any(isinstance(each, Mapping) for each in value.values())


def _words(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()  # NumPy's arrays and scalars
    if isinstance(value, list | tuple | range):
        if any(isinstance(each, Mapping | list | tuple) for each in value):
            raise _NoFlagError
        return ",".join(map(_word, value))
    return _word(value)


def _word(value: Any) -> str:
    if callable(value) and (file := source_of(value)):
        return f"{file}:{name_of(value)}"
    if isinstance(value, list | tuple):  # a duration's samples
        return "[" + ", ".join(map(_word, value)) + "]"
    if isinstance(value, Mapping):  # a duration with its spread
        return "{" + ", ".join(f"{name}: {_word(each)}" for name, each in value.items()) + "}"
    if isinstance(value, str | int | float | os.PathLike):
        return str(value)
    raise _NoFlagError


def _python(value: Any) -> str:
    """An object that only the user's own script can make is named in angle brackets."""
    if hasattr(value, "tolist"):
        value = value.tolist()  # NumPy's arrays and scalars
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name!r}: {_python(each)}" for name, each in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_python, value)) + "]"
    if isinstance(value, os.PathLike):
        return repr(os.fspath(value))
    if value is None or isinstance(value, str | int | float | range):
        return repr(value)
    return f"<{getattr(value, '__name__', None) or getattr(value, 'name', type(value).__name__)}>"
