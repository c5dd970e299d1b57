"""Files, flags and arguments validated into frozen models, with errors that name the place."""

import re
import reprlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from icssim.base import units
from icssim.base.errors import InputError, suggest
from icssim.base.files import PathLike, count_as_input, read_text
from icssim.base.yaml_reader import Location, parse_yaml

FORMAT = 1
_SCIENTIFIC = re.compile(r"\s*\d{1,18}(\.\d{1,18})?[eE]\+?\d{1,2}\s*")

_shorten = reprlib.Repr()
_shorten.maxstring = 80


def key_of(text: object) -> str:
    """`Cold-Start` and `cold_start` are one key."""
    return str(text).strip().lower().replace("-", "_").replace(" ", "_")


def _known_format(version: int) -> int:
    if version != FORMAT:
        raise InputError(f"this icssim reads format {FORMAT}; upgrade icssim for a newer file")
    return version


def _lowered(value: object) -> object:
    return key_of(value).replace("_", "-") if isinstance(value, str) else value


Milliseconds = Annotated[float, BeforeValidator(units.parse_ms, json_schema_input_type=float | str)]
Milliwatts = Annotated[float, BeforeValidator(units.parse_mw, json_schema_input_type=str)]
Hertz = Annotated[float, BeforeValidator(units.parse_hz, json_schema_input_type=str)]
Capacity = Annotated[float, BeforeValidator(units.parse_capacity_mj, json_schema_input_type=str)]
Share = Annotated[float, BeforeValidator(units.parse_share, json_schema_input_type=float | str)]
FormatVersion = Annotated[int, AfterValidator(_known_format)]
AnyCase = BeforeValidator(_lowered)
Name = Annotated[
    str,
    BeforeValidator(
        lambda value: str(value) if isinstance(value, int) else value, json_schema_input_type=str | int
    ),
]


def one_or_more(item: Any) -> BeforeValidator:
    """Lets a single value stand for a list of one."""
    return BeforeValidator(
        lambda value: value if isinstance(value, list | tuple | range) else [value],
        json_schema_input_type=item | list[item],
    )


def types_within(annotation: Any) -> Iterator[Any]:
    """An annotation and all its parts, such as the members of a union."""
    yield annotation
    for part in get_args(annotation):
        yield from types_within(part)


@cache
def _whole_number_keys(model: type[BaseModel]) -> set[str]:
    kinds = {
        info.alias or name: list(types_within(info.annotation)) for name, info in model.model_fields.items()
    }
    return {key for key, types in kinds.items() if int in types and str not in types}


def _written_out(value: Any) -> Any:
    """`1e3` as `1000`, which pydantic reads as a whole number."""
    if isinstance(value, list | tuple):
        return [_written_out(each) for each in value]
    if isinstance(value, str) and _SCIENTIFIC.fullmatch(value):
        return f"{Decimal(value):f}"
    return value


class BadKeyError(InputError):
    """An error about one key of a mapping, so that the message can name that key's line."""

    def __init__(self, key: str | int | Location, message: str) -> None:
        super().__init__(message)
        self.location: Location = key if isinstance(key, tuple) else (key,)


@contextmanager
def blaming(key: str | Location) -> Iterator[None]:
    """Attribute any input error to this key."""
    try:
        yield
    except InputError as error:
        raise BadKeyError(key, str(error)) from None


class Model(BaseModel):
    """A frozen model whose keys may be typed in any letter case, and that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def known_keys(cls) -> list[str]:
        return [info.alias or name for name, info in cls.model_fields.items()]

    @classmethod
    def expand(cls, data: Any) -> Any:
        """Turn a model's short form into its mapping."""
        return data

    @model_validator(mode="before")
    @classmethod
    def _normalise_keys(cls, data: Any, _: ValidationInfo) -> Any:
        data = cls.expand(data)
        if not isinstance(data, Mapping):
            return data
        known, normalised = cls.known_keys(), {}
        for written, value in data.items():
            key = key_of(written)
            if key not in known:
                raise BadKeyError(str(written), f"unknown key; {suggest(key, known)}")
            if key in normalised:
                raise BadKeyError(str(written), "this key is given twice; keep one")
            normalised[key] = _written_out(value) if key in _whole_number_keys(cls) else value
        return normalised


M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Document:
    """A mapping and where it came from: a file, or with no path, flags and arguments."""

    data: dict[str, Any]
    path: Path | None = None
    lines: dict[Location, int] = field(default_factory=dict)

    def error(self, location: Location, message: str) -> InputError:
        """An error that names the file, the line, the key and the value at a location."""
        value: Any = self.data
        found: Location = ()
        for part in location:
            if isinstance(value, Mapping):
                written = part if part in value else {key_of(key): key for key in value}.get(key_of(part))
            else:
                written = part if isinstance(value, list) and part in range(len(value)) else None
            if written is not None:
                value, found = value[written], (*found, written)
        keys = ".".join(str(part + 1) if isinstance(part, int) else part for part in found)
        keys = keys.replace("steps.", "step ", 1) if found[:1] == ("steps",) else keys
        shown = keys if isinstance(value, Mapping | list) else f"{keys} = {_shorten.repr(value)}"
        line = f", line {self.lines[found]}" if found in self.lines else ""
        place = f"{self.path}{line}" if self.path else ""
        return InputError(": ".join(part for part in (place, shown, message) if part))

    def parse(self, model: type[M]) -> M:
        try:
            return model.model_validate(self.data)
        except ValidationError as error:
            raise self.error(*first_problem(error)) from None


def first_problem(error: ValidationError) -> tuple[Location, str]:
    """The location of pydantic's first complaint, and the complaint in this project's words."""
    problem = error.errors()[0]
    location, context = problem["loc"], problem.get("ctx", {})
    if "error" in context:
        return (*location, *getattr(context["error"], "location", ())), str(context["error"])
    messages = {
        "missing": f"the key {location[-1] if location else ''} is missing; add it",
        "model_type": "expected keys with values, such as {key: value}",
        "dict_type": "expected keys with values, such as {key: value}",
        "tuple_type": "expected a list, such as [a, b]",
        "int_parsing": "expected a whole number",
        "int_from_float": "expected a whole number",
        "bool_parsing": "expected true or false",
        "less_than_equal": f"past the limit; give at most {context.get('le')}",
        "greater_than_equal": f"too small; give at least {context.get('ge')}",
    }
    return location, messages.get(problem["type"], problem["msg"].replace("Input should be", "expected"))


def read_document(path: PathLike) -> Document:
    return _document(read_text(path), Path(path))


def read_bundled(path: Path) -> Document:
    """Our own files are UTF-8, and detecting an encoding would take a tenth of a short command's time."""
    count_as_input(path)
    return _document(path.read_text(encoding="utf-8"), path)


def _document(text: str, path: Path) -> Document:
    data, lines = parse_yaml(text, path)
    return Document(data, path, lines)
