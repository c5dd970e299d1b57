"""A scenario's keys with their values, as a frozen model that is built from the declarations in `keys`."""

import math
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin, get_type_hints

from pydantic import BaseModel, Field, create_model

from icssim.base.documents import Model, types_within
from icssim.protocols import key_agreement
from icssim.scenario import values
from icssim.scenario.keys import KEYS, MAX_REPLICATIONS, MAX_TASKS, Keys

__all__ = ["MAX_REPLICATIONS", "MAX_TASKS", "TYPES", "Settings", "column_name", "every_value"]

TYPES = get_type_hints(Keys, localns={"values": values}, include_extras=True)

if TYPE_CHECKING:

    class _Declared(Keys, Model):
        pass

else:
    _FIELDS = {name: (TYPES[name], Field(key.default, description=key.help)) for name, key in KEYS.items()}
    _Declared = create_model("Declared", __base__=Model, **_FIELDS)


class Settings(_Declared):
    """A scenario."""

    if TYPE_CHECKING:

        def __init__(self, **keys: Any) -> None: ...

    @property
    def levels_needed(self) -> int:
        """The prolongations that reach the validity in steps of the risk."""
        assert self.validity and self.risk
        return max(math.ceil(round(self.validity / self.risk, 9)), 1)

    @property
    def every_abort(self) -> tuple[values.Abort, ...]:
        """Those of `abort` or `aborts`, as they were given."""
        return (self.abort,) if self.abort else self.aborts or ()

    def applies(self, name: str) -> bool:
        """Whether a key has a meaning in this kind of protocol."""
        if name == "event":
            return self.protocol in key_agreement.PROTOCOLS
        kind = KEYS[name].only_with
        return kind is None or getattr(self, kind) is not None

    def record(self, resolved: dict[str, Any]) -> dict[str, Any]:
        """The keys that bear on a result, as JSON holds them. A value in `resolved` wins."""
        record = {}
        for name, key in KEYS.items():
            value = resolved.get(name, getattr(self, name))
            if key.recorded and self.applies(name) and value is not None:
                record[column_name(name)] = _plain(value)
        return record

    def bearing_on_figures(self) -> dict[str, Any]:
        """What a fingerprint covers. A key at its default is left out, so a new key changes none."""
        changed = [name for name, key in KEYS.items() if getattr(self, name) != key.default]
        return {name: _plain(getattr(self, name)) for name in changed if KEYS[name].bears_on_figures}


def _plain(value: Any) -> Any:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_defaults=True)
    if hasattr(value, "_asdict"):
        return _plain(value._asdict())
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value


def column_name(axis: str) -> str:
    """A key's name with its unit. The axis `key.path` of a mapping is named by its path."""
    name, _, path = axis.partition(".")
    return path or name + (KEYS[name].unit or "")


def every_value(name: str) -> tuple[str, ...]:
    """What `all` means for a key: nothing, unless it is a choice."""
    declared = KEYS[name].all
    if declared is not None:
        return declared
    choices = [part for part in types_within(TYPES[name]) if get_origin(part) is Literal]
    return get_args(choices[0]) if choices else ()
