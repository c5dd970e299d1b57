"""YAML read strictly: every scalar stays text, a repeated key is an error, and size and depth are limited.

YAML's own typing would turn a device called 6300 into a number, a state called `on` into true,
and 010 into 8.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from icssim.base.errors import InputError

MAX_VALUES = 200_000
MAX_DEPTH = 20

Location = tuple[str | int, ...]
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")


class _Composer:
    """Builds plain data from YAML events, counting what aliases would expand to."""

    def __init__(self, path: Path, events: Iterator[yaml.Event]) -> None:
        self.path, self.events = path, events
        self.lines: dict[Location, int] = {}
        self.anchors: dict[str | None, tuple[Any, int]] = {}
        self.values = 0

    def refuse(self, event: Any, message: str) -> InputError:
        return InputError(f"{self.path}, line {event.start_mark.line + 1}: {message}")

    def value(self, event: Any, location: Location) -> Any:
        if len(location) > MAX_DEPTH:
            raise self.refuse(event, f"nested deeper than the limit of {MAX_DEPTH} levels; flatten it")
        self.lines.setdefault(location, event.start_mark.line + 1)
        before, size = self.values, 1
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.refuse(event, f"*{event.anchor} refers to no earlier anchor; quote it if text")
            value, size = self.anchors[event.anchor]
        elif isinstance(event, yaml.ScalarEvent):
            value = None if not event.style and event.value in _NULLS else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, (*location, index)) for index, item in enumerate(self.until_end())]
        else:
            value = self.mapping(location)
        self.values += size
        if self.values > MAX_VALUES:
            raise self.refuse(event, f"more than the limit of {MAX_VALUES:,} values; use fewer")
        if event.anchor:
            self.anchors[event.anchor] = value, self.values - before
        return value

    def until_end(self) -> Iterator[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def mapping(self, location: Location) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self.until_end():
            if not isinstance(event, yaml.ScalarEvent):
                raise self.refuse(event, "a key must be plain text")
            if event.value in mapping:
                first = self.lines[*location, event.value]
                raise self.refuse(event, f"the key {event.value} repeats that on line {first}; keep one")
            self.lines[*location, event.value] = event.start_mark.line + 1  # type: ignore[union-attr]
            mapping[event.value] = self.value(next(self.events), (*location, event.value))
        return mapping


def parse_yaml(text: str, path: Path) -> tuple[dict[str, Any], dict[Location, int]]:
    """The one mapping that a file holds, and the line of each location in it."""
    events = yaml.parse(text.replace("\xa0", " "), _Loader)  # web pages have no-break spaces
    composer = _Composer(path, events)
    try:
        found = [composer.value(event, ()) for event in events if isinstance(event, yaml.NodeEvent)]
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        remedy = "check the brackets and colons, and indent with spaces, not tabs"
        raise InputError(f"{path}, line {line}: not valid YAML ({error.problem}); {remedy}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: holds control characters; save it as plain text") from None
    found = [data for data in found if data is not None]
    if len(found) != 1 or not isinstance(found[0], dict):
        raise InputError(f"{path}: expected one YAML document with lines of the form `key: value`")
    composer.lines.pop((), None)
    return found[0], composer.lines
