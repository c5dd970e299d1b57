"""Link models: what a message waits for, how long it holds the medium, and how long it travels.

Each module here that defines a `LinkModel` with a `type` adds a link type; nothing else registers it.
"""

import inspect
import operator
import pkgutil
from collections.abc import Iterator
from functools import reduce
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from icssim.base.documents import BadKeyError, key_of
from icssim.base.errors import suggest
from icssim.profiles.links.model import LinkModel

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")


def _descendants(model: type[LinkModel]) -> Iterator[type[LinkModel]]:
    for subclass in model.__subclasses__():
        yield subclass
        yield from _descendants(subclass)


def _link_types() -> dict[str, type[LinkModel]]:
    """Every subclass, at any depth, that declares a `type` of its own."""
    found: dict[str, type[LinkModel]] = {}
    for model in _descendants(LinkModel):
        if "type" in inspect.get_annotations(model):
            name = get_args(model.model_fields["type"].annotation)[0]
            if found.setdefault(name, model) is not model:
                raise TypeError(f"{found[name].__name__} and {model.__name__} both have the type {name!r}")
    return found


LINK_TYPES = _link_types()


def _with_plain_type(data: Any) -> Any:
    if not isinstance(data, dict):
        return data
    written = next((key for key in data if key_of(key) == "type"), "type")
    kind = key_of(data.get(written, ""))
    if kind not in LINK_TYPES:
        raise BadKeyError(written, f"a link needs a known type; {suggest(kind, LINK_TYPES)}")
    return {key: value for key, value in data.items() if key != written} | {"type": kind}


if TYPE_CHECKING:
    Link = LinkModel
else:
    Link = Annotated[
        reduce(operator.or_, LINK_TYPES.values()),
        Field(discriminator="type"),
        BeforeValidator(_with_plain_type),
    ]
