"""What the declaration of a scenario key can say."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Literal


class Shape(Enum):
    """What a key's value looks like, and so how a flag gives it and a sweep varies it."""

    ONE = auto()
    """One value. A list or a range of them is an axis."""
    PER_USER = auto()
    """A value for each user. Each of them may be an axis, and so may a list of whole groups."""
    PATHS = auto()
    """A mapping of paths to values, from a flag `PATH=VALUE` that may be repeated. Each path is an axis."""
    RANGES = auto()
    """The same with a range for each path, which is never an axis."""
    WHOLE = auto()
    """Taken as it is written, and never an axis."""


class Offered(str):
    """A choice that came from a word such as `all`. If the scenario cannot use it, it is passed over."""


@dataclass(frozen=True)
class Key:
    """Everything about a key but its type, which is the annotation beside it."""

    help: str
    """For `--help` and the schema."""
    default: Any = None
    flag: str | None = None
    """What `--help` calls the value, such as TIME. Without it only a switch has a flag."""
    unit: Literal["_ms", "_mj", ""] | None = None
    """Makes it a quantity, and ends its name in tables and records. A share has the empty unit."""
    shape: Shape = Shape.ONE
    only_with: Literal["schedule", "protocol", "steps"] | None = None
    """Elsewhere it is left out of the record, and refused unless it has its default."""
    tolerated: bool = False
    """Whether it is ignored elsewhere, and not refused."""
    instead_of: str | None = None
    """The key that says the same thing in another way. A scenario has one of the two."""
    per_user: str | None = None
    """The key that receives this one's flag, when that is repeated."""
    takes_code: bool = False
    """Whether its flag may name a function, as FILE.py:FUNCTION."""
    all: tuple[str, ...] | None = None
    """What `all` means, where that is not every choice of its type."""
    recorded: bool = True
    """Whether a result's record holds it."""
    bears_on_figures: bool = True
    """Whether a sweep's fingerprint covers it."""

    @property
    def is_by_path(self) -> bool:
        return self.shape in (Shape.PATHS, Shape.RANGES)

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool)


def key(help: str, default: Any = None, **properties: Any) -> Any:
    """Declare a key. To a type checker the result passes for the key's value."""
    return Key(help, default, **properties)
