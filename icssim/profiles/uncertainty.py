"""A plausible range as a file or a flag writes it."""

import re
from typing import Annotated, Any

from pydantic import AfterValidator, Field, GetJsonSchemaHandler

from icssim.base.documents import Model
from icssim.base.errors import InputError

_BETWEEN = re.compile(r"\.\.|\s+to\s+")
_UNIT = re.compile(r"(?<=[\d.])\s*[^\d\s.]+$")
_SHARE = re.compile(r"(?:±|\+-|\+/-)?\s*(\d+(?:\.\d+)?)\s*%")


def ends_of(written: Any) -> tuple[str, str] | None:
    """The ends of `LOW..HIGH` or of a pair. An end without a unit takes the other's, as in 10..500ms."""
    parts = written if isinstance(written, list | tuple) else _BETWEEN.split(str(written))
    ends = [str(end).strip() for end in parts]
    if len(ends) != 2 or not all(ends) or ":" in ends[1]:
        return None
    unit = next((found[0] for end in ends if (found := _UNIT.search(end))), "")
    low, high = (end + unit if end[-1].isdigit() else end for end in ends)
    return low, high


def share_of(written: str) -> float | None:
    """How far a range such as 50% reaches on each side, as a share of the number."""
    found = _SHARE.fullmatch(written.strip())
    return float(found[1]) / 100 if found else None


def _a_range(written: str) -> str:
    share = share_of(written)
    if share is None and ends_of(written) is None:
        raise InputError(
            "not a range; write LOW..HIGH, such as 0..15ms, or a share on each side, such as 50%"
        )
    if share and share > 1:
        raise InputError("a share reaches at most 100% on each side; for more, write LOW..HIGH")
    return written


class Uncertain(Model):
    """Where a number may lie: LOW..HIGH, or a share on each side such as 50%; or {range, source}."""

    range: Annotated[str, AfterValidator(_a_range)] = Field(description="LOW..HIGH, or a share such as 50%.")
    source: str = ""

    @classmethod
    def expand(cls, data: Any) -> Any:
        if isinstance(data, Uncertain):
            return data
        keys = dict(data) if isinstance(data, dict) else {"range": data}
        if isinstance(pair := keys.get("range"), list | tuple):
            keys["range"] = "..".join(map(str, pair))
        elif isinstance(pair, int | float):
            keys["range"] = str(pair)
        return keys

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> dict[str, Any]:
        described = super().__get_pydantic_json_schema__(schema, handler)
        handler.resolve_ref_schema(described)["type"] = ["object", "string", "array"]
        return described
