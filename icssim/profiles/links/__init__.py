"""Link models: what a message waits for, how long it holds the medium, and how long it travels.

Each module here that defines a `LinkModel` adds a link type; nothing else registers it.
"""

import operator
import pkgutil
from functools import reduce
from importlib import import_module
from typing import TYPE_CHECKING, Annotated, Any, get_args

from pydantic import BeforeValidator, Field

from icssim.base.documents import BadKeyError, key_of
from icssim.base.errors import suggest
from icssim.profiles.links.model import LinkModel

for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")

LINK_TYPES: dict[str, type[LinkModel]] = {
    get_args(model.model_fields["type"].annotation)[0]: model for model in LinkModel.__subclasses__()
}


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
