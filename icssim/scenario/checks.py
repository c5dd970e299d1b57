"""Whether a scenario's keys make a protocol that its devices can run, within the limits."""

import math
from itertools import combinations
from typing import Any

from icssim.base.documents import BadKeyError, blaming, key_of
from icssim.base.errors import InputError
from icssim.base.notes import Note
from icssim.protocols.graph import CREATE, KEYGEN, VERIFY
from icssim.protocols.key_agreement import MULTIPLY
from icssim.protocols.schedules import BUILT_IN
from icssim.protocols.step_graph import check_steps, tasks_of, with_candidates
from icssim.protocols.steps import CHOSEN, EVERYONE, Step
from icssim.scenario.keys import KEYS, MAX_TASKS
from icssim.scenario.request import Request, missing_key
from icssim.scenario.resolved import NO_DEVICE, Party, Scenario
from icssim.scenario.settings import Settings


def check_one_protocol(request: Request, settings: Settings) -> None:
    """Refuse keys that contradict each other, or that mean nothing in this kind of protocol."""
    kinds = [name for name in ("schedule", "protocol", "steps") if name in request.values]
    if not kinds:
        choices = ", ".join(BUILT_IN)
        raise BadKeyError((), f"there is no schedule, protocol or steps; add one. The schedules: {choices}")
    if len(kinds) > 1:
        raise BadKeyError(kinds[0], f"does not go with `{kinds[1]}`; keep one of them")
    for name, key in KEYS.items():
        if name in request.values and key.instead_of in request.values and not _is_fallback(name, settings):
            raise BadKeyError(name, f"does not go with `{key.instead_of}`; keep one of them")
    for name, key in KEYS.items():
        has_steps_to_come = key.only_with == kinds[0] == "steps"  # a function's are not made yet
        applies = settings.applies(name) or has_steps_to_come
        if not (applies or key.tolerated or getattr(settings, name) == key.default):
            kind = settings.protocol if key.only_with == kinds[0] else kinds[0]
            raise BadKeyError(name, f"has no meaning with `{kind}`; remove it")


def _is_fallback(name: str, settings: Settings) -> bool:
    """`device`, `state` and `battery` serve the parties that the mapping beside them leaves out."""
    if name == "device":
        return isinstance(settings.devices, dict) and all(map(str.isdecimal, settings.devices))
    return name == "battery" or (name == "state" and isinstance(settings.states, dict))


def check_operations(parties: tuple[Party, ...], algorithm: str | None, *operations: str) -> None:
    if algorithm is None:
        raise missing_key("algorithm", next(iter(parties[0].device.states[parties[0].state]), "rsa-1024"))
    with blaming("algorithm"):
        for party in parties:
            for operation in operations:
                party.device.entry(party.state, algorithm, operation)


def check_size(settings: Settings, tasks: int, remedy: str) -> None:
    if tasks > MAX_TASKS:
        raise BadKeyError((), f"about {tasks:,} tasks are past the limit of {MAX_TASKS:,}; use {remedy}")
    with blaming("replications"):
        may_take_shortcut = settings.timing != "first-come" and not settings.every_abort
        check_effort(tasks, settings.replications, settings.engine, may_take_shortcut)


def check_effort(tasks: int, replications: int, engine: str, takes_shortcut: bool) -> None:
    """Refuse a run that would take hours."""
    limit, whose = (2 * 10**11 if takes_shortcut else 10**10), ""
    if engine == "simpy":
        limit, whose = 10**8, " for the SimPy engine"
    if tasks * replications > limit:
        raise InputError(
            f"{replications:,} replications of about {tasks:,} tasks exceed the limit of {limit:,} "
            f"tasks in all{whose}; use at most {limit // tasks:,}"
        )


def count_prolongations(settings: Settings, notes: list[Note]) -> int:
    """The levels to sign, given as such or by the validity and the risk."""
    prolongations = settings.prolongations
    if settings.validity is not None:
        if settings.risk is None:
            raise BadKeyError("validity", "needs a risk beside it; add one, such as --risk 4h")
        steps, needed = settings.validity / settings.risk, settings.levels_needed
        if steps < 1:
            raise BadKeyError("validity", "is shorter than the risk; check the units, such as 24h and 4h")
        if prolongations not in (None, needed):
            raise BadKeyError("prolongations", f"validity and risk make {needed}; keep one way of saying it")
        if not math.isclose(steps, needed):
            text = f"The validity is {steps:.4g} times the risk, so the prolongations are rounded up."
            notes.append(Note("rounded-up", "protocol", text))
        prolongations = needed
    if prolongations is None:
        raise missing_key("prolongations", "10")
    return prolongations


def can_use_schedule(scenario: Scenario) -> bool:
    """Whether the schedule can follow the order, and the channel can carry it."""
    schedule = scenario.schedule
    assert schedule
    is_carried = scenario.broadcasts or not schedule.needs_broadcast
    return is_carried and scenario.settings.order not in schedule.refused_orders


def check_schedule(scenario: Scenario) -> None:
    """Refuse a schedule that this order, this channel or these devices cannot run, or that is too large."""
    settings, schedule, users = scenario.settings, scenario.schedule, len(scenario.parties)
    assert schedule and settings.prolongations
    with blaming("order"):
        schedule.check_order(settings.order)
    priming = users * (users - 1) * (settings.certificates + 3) if settings.certificates else 0
    signing = schedule.most_tasks(users, settings.prolongations)
    if scenario.is_chained:
        signing += users * users  # each makes her chain, and may check a link along with a first signature
    check_size(settings, signing + priming, "fewer users or prolongations")
    operations = (CREATE, VERIFY, KEYGEN) if settings.keygen else (CREATE, VERIFY)
    check_operations(scenario.parties, settings.algorithm, *operations)
    if schedule.needs_broadcast and not scenario.broadcasts:
        lacking = "several links cannot" if len(scenario.media) > 1 else f"{scenario.media[0].name} does not"
        raise BadKeyError(
            "schedule",
            f"needs a channel that broadcasts, and {lacking}; "
            "use a channel with `broadcast: true`, or another schedule",
        )


def check_key_agreement(settings: Settings, users: int, parties: tuple[Party, ...]) -> str:
    """Returns the algorithm."""
    if settings.event == "leave" and users < 3:
        raise BadKeyError(
            "users", "after a leave, one member would be left with no one to share a key; give 3 or more"
        )
    algorithm, first = settings.algorithm, parties[0]
    if algorithm is None:
        offered = [
            name for name, times in first.device.states[first.state].items() if MULTIPLY in times.operations
        ]
        if len(offered) != 1:
            remedy = (
                f"choose among {', '.join(offered)} with --algorithm"
                if offered
                else "add it, or use nokia-6630"
            )
            raise BadKeyError(
                "protocol", f"{first.device.name} has {len(offered)} algorithms with `multiply`; {remedy}"
            )
        algorithm = offered[0]
    signs = settings.protocol in ("ake1", "tgdh")
    check_operations(parties, algorithm, MULTIPLY, *([CREATE, VERIFY] if signs else []))
    return algorithm


def addressed(steps: tuple[Step, ...], parties: tuple[Party, ...]) -> tuple[Step, ...]:
    """The steps with their parties by name, `to: all` in its usual spelling, and `to: chosen` filled in."""
    names = [party.name for party in parties]
    by_number = {str(number): name for number, name in enumerate(names, 1)} | {name: name for name in names}

    def word(name: str | None) -> str | None:
        return key_of(name) if key_of(name) in (EVERYONE, CHOSEN) and name not in by_number else None

    spelled = []
    for index, step in enumerate(steps):
        update: dict[str, Any] = {}
        for key, field, name in (("at", "at", step.at), ("from", "sender", step.sender)):
            if word(name):
                remedy = f"write a step for each party that is meant: {', '.join(names)}"
                raise BadKeyError(("steps", index, key), f"only `to` takes `{word(name)}`; {remedy}")
            if name:
                update[field] = by_number.get(name, name)
        if step.to:
            if len(step.to) > 1 and (group := next(filter(None, map(word, step.to)), None)):
                raise BadKeyError(("steps", index, "to"), f"write `{group}` alone, or list the parties")
            update["to"] = tuple(word(name) or by_number.get(name, name) for name in step.to)
        spelled.append(step.model_copy(update=update))
    return tuple(spelled) if CHOSEN in names else with_candidates(spelled)


def check_own_steps(settings: Settings, steps: tuple[Step, ...], parties: tuple[Party, ...]) -> None:
    by_name = {party.name: party for party in parties}
    check_steps(steps, list(by_name), settings.finish)
    for index, step in enumerate(steps):
        algorithm, is_from_profile = step.algorithm or settings.algorithm, step.at and step.takes is None
        if is_from_profile and parties[0].device is NO_DEVICE:
            raise missing_key("device", "nokia-e50")
        sized = any(isinstance(item, str) for item in (*step.payload, *(step.reply or ())))
        if algorithm is None and (is_from_profile or sized):
            raise BadKeyError(("steps", index), "needs an algorithm; add one to the step or to the scenario")
        if step.at and is_from_profile and algorithm:
            party = by_name[step.at]
            try:
                party.device.entry(party.state, algorithm, step.operation)
            except InputError as error:
                raise BadKeyError(("steps", index, "do"), f"at {party.name}, {error}") from None


def check_channel_is_used(request: Request, scenario: Scenario) -> None:
    """Refuse a flag's channel where the file's `links` leave it no message."""
    flag = next(filter(request.is_given, ("channel", "rtt")), None)
    if flag is None or "links" not in request.files:
        return
    names = [party.name for party in scenario.parties]
    pairs = list(combinations(range(1, len(names) + 1), 2))
    if scenario.steps:
        sent = [(index, step) for index, step in enumerate(scenario.steps) if step.to]
        tasks = [task for each in sent for task in tasks_of(*each, names, scenario.reached_together)]
        pairs = [(task.user, task.receivers[0]) for task in tasks]
    if pairs and all(scenario.medium_between(*pair) for pair in pairs):
        raise BadKeyError(
            flag,
            "would carry no message, since the file's `links` join all who talk; "
            "change an entry there, or one of its numbers with --set links.N.KEY=VALUE",
        )


def check_messages(scenario: Scenario) -> None:
    """Refuse a step whose parties have no channel between them, or whose link needs a size that it lacks."""
    names = [party.name for party in scenario.parties]
    for index, step in enumerate(scenario.steps):
        for task in tasks_of(index, step, names, scenario.reached_together) if step.to else ():
            channel = scenario.media[scenario.medium_between(task.user, task.receivers[0])].channel
            if channel.link and not step.payload:
                raise BadKeyError(
                    ("steps", index), f"{channel.name} needs each message's size; add `bytes` or `carries`"
                )
