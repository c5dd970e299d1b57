"""The built-in schedules. A module here adds one by defining a `Schedule` with a name."""

import pkgutil
from importlib import import_module

from icssim.protocols.chain_tasks import ChainTasks
from icssim.protocols.graph import Graph
from icssim.protocols.orders import Order
from icssim.protocols.priming import Priming
from icssim.protocols.schedules.schedule import Handover, Schedule
from icssim.protocols.signing import Signing
from icssim.protocols.signing_tasks import SigningTasks

SCHEDULES = ("parallelized", "semi-sequential", "piggybacked-parallelized", "piggybacked-semi-sequential")
"""The report's four, which is what `report` means."""


def _built_in() -> dict[str, Schedule]:
    found = {}
    for module in pkgutil.iter_modules(__path__):
        for value in vars(import_module(f"{__name__}.{module.name}")).values():
            if isinstance(value, type) and issubclass(value, Schedule) and "name" in vars(value):
                found[value.name] = value()
    return {name: found[name] for name in (*SCHEDULES, "broadcast", "star", *found)}


BUILT_IN = _built_in()
"""Every built-in schedule by its name, the report's first."""


def allows(schedule: object, order: str) -> bool:
    """Whether a schedule can follow the order. Only a built-in one, given by its name, may refuse."""
    if isinstance(schedule, str) and schedule in BUILT_IN:
        return order not in BUILT_IN[schedule].refused_orders
    return True


def build_schedule(
    schedule: str | Schedule,
    users: int,
    prolongations: int,
    *,
    order: Order = "round-robin",
    closing: bool = False,
    seed: int = 0,
    keygen: bool = False,
    certificates: int = 0,
    broadcast: bool = False,
    chained: bool = False,
) -> Graph:
    """The tasks of a whole signing, under a schedule or the built-in one of that name."""
    if isinstance(schedule, str):
        schedule = BUILT_IN[schedule]
    schedule.check_order(order)
    priming = Priming(users, keygen=keygen, certificates=certificates)
    kind = ChainTasks if chained else SigningTasks
    tasks = kind(priming, prolongations, broadcast=broadcast)
    schedule.moves(Signing(tasks), Handover(order, closing, seed))
    return tasks.graph
