"""A function that makes steps. Its parameters after the first are the paths `steps.NAME`."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from icssim.base.documents import BadKeyError
from icssim.base.errors import InputError
from icssim.profiles.quantities import NUMBER, TIME, WHOLE, Quantity
from icssim.protocols.quorums import MESSAGE_BYTES
from icssim.protocols.schedules.own import name_of
from icssim.protocols.steps import Steps

_SWITCHES = {"true": True, "false": False}


@dataclass(frozen=True)
class Recipe:
    """A user's function, or without one, the built-in quorum of this name."""

    name: str
    defaults: Mapping[str, Any] = field(compare=False)
    """By parameter. None where it has no default that a flag could give."""
    function: Callable[..., Steps] | None = field(default=None, compare=False)
    finish: str | None = None
    """The scenario's own, which wins over the function's."""

    @classmethod
    def built_in(cls, name: str) -> "Recipe":
        return cls(name, {"threshold": None, "message_bytes": MESSAGE_BYTES})

    @classmethod
    def of(cls, function: Callable[..., Steps], finish: str | None) -> "Recipe":
        defaults = {
            each.name: each.default if isinstance(each.default, str | int | float) else None
            for each in list(inspect.signature(function).parameters.values())[1:]
            if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
        }
        return cls(name_of(function), defaults, function, finish)

    def quantity(self, parameter: str) -> Quantity | None:
        """The default tells the kind of number: 3 is whole, 3.0 any number, and "3 ms" a time."""
        default = self.defaults[parameter]
        if isinstance(default, str):
            with suppress(InputError):
                TIME.parse(default)
                return TIME
        return {int: WHOLE, type(None): WHOLE, float: NUMBER}.get(type(default))

    def call(self, users: int, arguments: Mapping[str, Any]) -> Steps:
        """Run the user's function."""
        assert self.function
        try:
            inspect.signature(self.function).bind(users, **arguments)
        except TypeError as error:
            remedy = (
                "it takes `users` first, and each further parameter needs a default or --set steps.NAME=VALUE"
            )
            raise BadKeyError((), f"{self.name}: {error}; {remedy}") from None
        steps = self.function(users, **arguments)
        if not isinstance(steps, Steps):
            raise BadKeyError(
                (), f"{self.name} returns no steps; end it with `return steps`, an icssim.Steps"
            )
        return steps

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker gets the steps that were made, and no code."""
        return Recipe, (self.name, self.defaults, self.function and _left_behind, self.finish)


def _left_behind(*_: Any, **__: Any) -> Steps:
    raise InputError("a worker cannot call your function for other values of steps.NAME; use --jobs 1")


def as_argument(value: Any) -> Any:
    """A value as a function gets it: a number or a switch where the text is one, and else as it is."""
    with suppress(InputError):
        return NUMBER.parse(value)
    return _SWITCHES.get(str(value).lower(), value)
