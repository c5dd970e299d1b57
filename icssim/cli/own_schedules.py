"""`--schedule` and `--steps FILE.py:FUNCTION`. This is the only place where icssim runs a user's file."""

import functools
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from icssim.base.errors import InputError, suggest
from icssim.base.files import read_bytes
from icssim.protocols.schedules.own import Function, names_code


class ScheduleFiles:
    """The functions that one command names. Each is loaded once, however often it is named."""

    def __init__(self) -> None:
        self._modules: dict[Path, ModuleType] = {}
        self._functions: dict[tuple[Path, str], Function] = {}

    def schedules(self, flag: str) -> Any:
        """A flag's value with each FILE.py:FUNCTION replaced by the function: one value, or a list."""
        items = [item.strip() for item in flag.split(",") if item.strip()]
        if not any(map(names_code, items)):
            return flag
        schedules = [self._function(item) if names_code(item) else item for item in items]
        return schedules if len(schedules) > 1 else schedules[0]

    def _function(self, item: str) -> Function:
        file, _, name = item.rpartition(":")
        if item.lower().endswith(".py") or not name:
            raise InputError(f"{item}: name the function too, as in {item.rstrip(':')}:my_function")
        path = Path(file).resolve()
        if path not in self._modules:
            self._modules[path] = _run(file)
        if (path, name) not in self._functions:
            self._functions[path, name] = _guarded(self._modules[path], file, name)
        return self._functions[path, name]


def _run(file: str) -> ModuleType:
    """Not imported, since Python's cache of compiled files can miss an edit made within a second."""
    source = read_bytes(file)
    module = ModuleType(f"icssim_schedule_{Path(file).stem}")
    module.__file__ = file
    sys.modules[module.__name__] = module
    sys.path.append(str(Path(file).resolve().parent))  # for the files beside it
    with _as_input_error(file):
        exec(compile(source, file, "exec"), vars(module))
    return module


def _guarded(module: ModuleType, file: str, name: str) -> Function:
    functions = {key: value for key, value in vars(module).items() if callable(value)}
    if name not in functions:
        remedy = suggest(name, functions) if functions else f"write `def {name}(...):` in it"
        raise InputError(f"{file} has no function {name!r}; {remedy}")

    @functools.wraps(functions[name])
    def guarded(*arguments: Any, **keywords: Any) -> Any:
        with _as_input_error(file):
            return functions[name](*arguments, **keywords)

    guarded.__name__ = name
    vars(guarded)["loaded_from"] = file
    return guarded


@contextmanager
def _as_input_error(file: str) -> Iterator[None]:
    """A fault in the user's code is bad input. What the code prints must not mix with `--json`."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        lines = [
            frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file
        ]
        place = f"{file}, line {lines[-1]}" if lines else file
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None
