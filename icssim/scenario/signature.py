"""Showing the scenario's keys to `help()` and to completion, as `cli/flags.py` shows them to `--help`."""

import inspect
import textwrap
from collections.abc import Callable
from functools import reduce
from operator import or_
from types import GenericAlias, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import PydanticUndefined

from icssim.scenario.keys import KEYS
from icssim.scenario.settings import TYPES

Study = TypeVar("Study", bound=Callable[..., Any])


def _as_given(annotation: Any) -> Any:
    """The type that a user writes, such as `float | str` for a time, without the checks on it."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        stated = [getattr(check, "json_schema_input_type", PydanticUndefined) for check in parts[1:]]
        return _as_given(next((each for each in stated if each is not PydanticUndefined), parts[0]))
    if origin in (Union, UnionType):
        return reduce(or_, [_as_given(part) for part in parts if part is not type(None)])
    if origin in (list, tuple, dict):
        members = tuple(_as_given(part) for part in parts if part is not ...)
        return GenericAlias(dict if origin is dict else list, members)
    if origin is Literal:
        return str  # the key's help names the choices
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return str | dict if "expand" in vars(annotation) else dict  # it has a short form
    return annotation


def takes_keys(study: Study) -> Study:
    """Spell out a function's `**keys` in its signature and its docstring."""
    signature = inspect.signature(study)
    parameters = [each for each in signature.parameters.values() if each.kind is not each.VAR_KEYWORD]
    lines = [
        inspect.getdoc(study) or "",
        "",
        "The scenario's keys. One that is None keeps the file's value.",
        "",
    ]
    for name, key in KEYS.items():
        kind = _as_given(TYPES[name]) | Callable if key.takes_code else _as_given(TYPES[name])
        parameters.append(
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        )
        lines += [f"{name} : {inspect.formatannotation(kind)}", textwrap.indent(key.help, "    ")]
    study.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    study.__doc__ = "\n".join(lines)
    return study
