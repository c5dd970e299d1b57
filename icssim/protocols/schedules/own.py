"""A user's own schedule: a function, which is run once and from then on known only by its moves.

Moves are plain data. They reach a worker that cannot import the function, and they change whenever
anything that the function depends on changes what it does.
"""

import hashlib
import re
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from icssim.base.errors import InputError
from icssim.protocols.graph import contract_levels
from icssim.protocols.priming import Priming
from icssim.protocols.schedules.schedule import Handover, Schedule
from icssim.protocols.signing import Signing
from icssim.protocols.signing_tasks import SigningTasks

Function = Callable[[Signing], object]
_Move = tuple[str, tuple[Any, ...]]


@dataclass(frozen=True)
class OwnSchedule(Schedule):
    """The moves that a function made for one number of users and of prolongations."""

    name: str
    digest: str
    """Names the moves."""
    levels: tuple[int, ...] = field(compare=False)
    """Everyone's contract level at the end."""
    tasks: int = field(compare=False)
    recorded: tuple[_Move, ...] = field(compare=False, repr=False)

    def moves(self, signing: Signing, handover: Handover) -> None:
        for move, arguments in self.recorded:
            signing._make(move, *arguments)

    def most_tasks(self, users: int, prolongations: int) -> int:
        return self.tasks

    def as_function(self) -> Function:
        """A function that repeats these moves, where running the user's again might give others."""

        def repeat(signing: Signing) -> None:
            self.moves(signing, Handover())

        repeat.__name__ = self.name
        return repeat


class _Recorder(Signing):
    def __init__(self, tasks: SigningTasks, limit: int) -> None:
        super().__init__(tasks)
        self._limit = limit
        self._recorded: list[_Move] = []

    def _make(self, move: str, *arguments: Any) -> None:
        if max(len(self._recorded), len(self._tasks.graph.tasks)) >= self._limit:
            raise InputError(
                f"past the limit of {self._limit:,} tasks; use fewer users or prolongations, "
                "or look for a loop that never ends"
            )
        super()._make(move, *arguments)
        self._recorded.append((move, arguments))


def record(function: Function, users: int, prolongations: int, most_tasks: int) -> OwnSchedule:
    """Run the function. An impossible or unfair move is refused, with the line that made it."""
    name, tasks = name_of(function), SigningTasks(Priming(users), prolongations)
    recorder = _Recorder(tasks, most_tasks)
    try:
        function(recorder)
    except InputError as error:
        raise InputError(f"schedule {name}{_line_of(error, function)}: {error}") from None
    if not any(move == "transfer" for move, _ in recorder._recorded):
        raise InputError(f"schedule {name}: sends nothing; it must call the moves of its `signing`")
    digest = hashlib.sha256(repr(recorder._recorded).encode()).hexdigest()[:16]
    levels = tuple(contract_levels(users, tasks.graph.tasks))
    return OwnSchedule(name, digest, levels, len(tasks.graph.tasks), tuple(recorder._recorded))


def _unwrapped(function: Any) -> Any:
    """The function behind a partial or a wrapper."""
    inner = getattr(function, "func", None) or getattr(function, "__wrapped__", None)
    return _unwrapped(inner) if inner else function


def name_of(function: Function) -> str:
    """A schedule's name is its function's."""
    inner = _unwrapped(function)
    return str(getattr(function, "__name__", None) or getattr(inner, "__name__", type(inner).__name__))


def _file_of(function: Function) -> str | None:
    code = getattr(_unwrapped(function), "__code__", None)
    return code.co_filename if code else None


def _line_of(error: BaseException, function: Function) -> str:
    """Words such as `, line 7` for the last line of the function's file that an error passed through."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == _file_of(function)]
    return f", line {lines[-1]}" if lines else ""


def source_of(function: Function) -> str | None:
    """The file in which this very function stands under its name.

    A partial or a closure has none: its file's function of that name would make other moves.
    """
    if loaded_from := getattr(function, "loaded_from", None):
        return str(loaded_from)
    file, names = _file_of(function), getattr(_unwrapped(function), "__globals__", {})
    if file and Path(file).is_file() and names.get(name_of(function)) is function:
        return file
    return None


def names_code(text: str) -> bool:
    """Whether this is written like FILE.py:FUNCTION."""
    return re.search(r"\.py(:[^:]*)?$", text, re.IGNORECASE) is not None


def names_file(value: object) -> bool:
    """Whether this is the path of a schedule's file of moves."""
    return isinstance(value, str | Path) and Path(value).suffix.lower() in (".yaml", ".yml")
