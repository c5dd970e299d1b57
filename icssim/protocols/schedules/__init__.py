"""The built-in schedules. A module here adds one by defining a `Schedule` with a name."""

import pkgutil
from importlib import import_module
from typing import Literal, get_args

from icssim.base.errors import InputError
from icssim.protocols.graph import Graph
from icssim.protocols.orders import Order
from icssim.protocols.priming import Priming
from icssim.protocols.schedules import schedule as _base
from icssim.protocols.schedules.schedule import Handover
from icssim.protocols.signing import Signing

Schedule = Literal[
    "parallelized", "semi-sequential", "piggybacked-parallelized", "piggybacked-semi-sequential"
]
SCHEDULES: tuple[Schedule, ...] = get_args(Schedule)
"""The report's four, which is what `all` means."""


def _built_in() -> dict[str, _base.Schedule]:
    found = {}
    for module in pkgutil.iter_modules(__path__):
        for value in vars(import_module(f"{__name__}.{module.name}")).values():
            if isinstance(value, type) and issubclass(value, _base.Schedule) and "name" in vars(value):
                found[value.name] = value()
    return {name: found[name] for name in (*SCHEDULES, *found)}


BUILT_IN = _built_in()
"""Every built-in schedule by its name, the report's first."""


def allows(schedule: str, order: Order) -> bool:
    """Whether the schedule of this name can follow the order."""
    return order not in BUILT_IN[schedule].refused_orders


def check_order(schedule: str, order: Order) -> None:
    """Refuse an order that the schedule of this name cannot follow."""
    if reason := BUILT_IN[schedule].refused_orders.get(order):
        raise InputError(f"{schedule} cannot follow a {order} order, because {reason}")


def build_schedule(
    schedule: str,
    users: int,
    prolongations: int,
    *,
    order: Order = "round-robin",
    closing: bool = False,
    seed: int = 0,
    keygen: bool = False,
    certificates: int = 0,
) -> Graph:
    """The tasks of a whole signing."""
    check_order(schedule, order)
    signing = Signing(users, prolongations, Priming(users, keygen=keygen, certificates=certificates))
    BUILT_IN[schedule].moves(signing, Handover(order, closing, seed))
    return signing.graph
