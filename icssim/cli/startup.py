"""Starting quickly: import only what the command needs, and collect no garbage meanwhile."""

import gc
import importlib
import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from icssim.base.collector import paused_collector
from icssim.cli import commands


@contextmanager
def importing() -> Iterator[None]:
    """Imports make many objects that live to the end, so searching them for garbage is wasted time."""
    with paused_collector():
        yield
        gc.freeze()


def register_commands(arguments: Sequence[str] = ()) -> None:
    """Import the module of the command that `arguments` begin with, or else every command's."""
    modules = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    asked = [word.replace("-", "_") for word in arguments[:1] if word.replace("-", "_") in modules]
    for name in asked or modules:
        importlib.import_module(f"{commands.__name__}.{name}")
