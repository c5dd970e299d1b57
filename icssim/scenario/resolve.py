"""Checking a scenario's keys against each other, and loading its profiles."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from typing import Any

from pydantic import TypeAdapter, ValidationError

from icssim.documents import BadKeyError, Location, first_problem
from icssim.errors import InputError
from icssim.profiles.catalogue import Profile, load
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.protocols.graph import CREATE, KEYGEN, VERIFY
from icssim.protocols.key_agreement import MULTIPLY, key_agreement_steps, party_count
from icssim.protocols.schedules import SCHEDULES, check_order
from icssim.protocols.steps import Step, Steps, check_steps, most_tasks
from icssim.scenario.request import Request
from icssim.scenario.resolved import Party, Scenario, common_algorithms
from icssim.scenario.settings import MAX_TASKS, Settings
from icssim.units import format_ms

_ONLY_FOR_SCHEDULES = ("prolongations", "validity", "risk", "order", "closing", "keygen", "certificates")
_RESOLVED_ELSEWHERE = ("device", "devices", "state", "states", "channel")


def resolve(request: Request) -> Scenario:
    with _locating_errors(request):
        return _resolve(request)


def parties_of(request: Request, point: dict[str, Any]) -> tuple[Party, ...]:
    """The group that these values of the keys on users and devices make."""
    request = request.with_values(**point)
    with _locating_errors(request):
        return _parties(request, Settings.model_validate(point))[1]


@contextmanager
def _locating_errors(request: Request) -> Iterator[None]:
    try:
        yield
    except BadKeyError as error:
        raise request.error(error.location, str(error)) from None
    except ValidationError as error:
        raise request.error(*first_problem(error)) from None


@contextmanager
def _blaming(key: str | Location) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise BadKeyError(key, str(error)) from None


def _missing(key: str, example: str) -> BadKeyError:
    return BadKeyError((), f"the key {key} is missing; add it, such as `{key}: {example}`, or give --{key}")


def _resolve(request: Request) -> Scenario:
    values = dict(request.values)
    builder = values.pop("steps") if callable(values.get("steps")) else None
    if isinstance(values.get("steps"), Steps):
        values["steps"] = values["steps"].to_list()
    settings = Settings.model_validate(values)
    _check_one_protocol(request, settings)
    users, parties = _parties(request, settings)
    if builder:
        settings = Settings.model_validate(values | {"steps": builder(users).to_list()})
    update: dict[str, Any] = dict.fromkeys(_RESOLVED_ELSEWHERE) | {"users": users}
    notes = list(settings.notes)
    usable = common_algorithms(parties) if request.is_default("algorithm") else []
    if usable and settings.algorithm not in usable:
        notes.append(f"No algorithm was named, so {usable[0]} is used: the first that every device has.")
        request, settings = request.without("algorithm"), settings.model_copy(update={"algorithm": usable[0]})
    notes += _default_notes(request, settings, users)
    steps = settings.steps or ()
    if settings.schedule:
        update["prolongations"] = _check_schedule(settings, parties, notes)
    else:
        if settings.protocol:
            update["algorithm"] = _check_key_agreement(settings, users, parties)
            built = key_agreement_steps(settings.protocol, settings.event, users).to_list()
            steps = TypeAdapter(tuple[Step, ...]).validate_python(built)
        else:
            _check_own_steps(settings, steps, parties)
        _check_size(settings, most_tasks(steps, len(parties)), "fewer steps or users")
    channel = _channel(request, settings)
    if channel.link:
        _check_payloads_given(steps, channel)
    quitter = _quitter(settings, parties)
    return Scenario(settings.model_copy(update=update), parties, channel, steps, quitter, tuple(notes))


def _check_one_protocol(request: Request, settings: Settings) -> None:
    kinds = [key for key in ("schedule", "protocol", "steps") if key in request.values]
    if not kinds:
        choices = ", ".join(SCHEDULES)
        raise BadKeyError((), f"there is no schedule, protocol or steps; add one. The schedules: {choices}")
    for one, other in (
        kinds[:2] if len(kinds) > 1 else ("", ""),
        ("device", "devices"),
        ("state", "states"),
        ("channel", "rtt"),
    ):
        if one in request.values and other in request.values:
            raise BadKeyError(one, f"does not go with `{other}`; keep one of them")
    stray = () if settings.schedule else _ONLY_FOR_SCHEDULES
    for key in (*stray, *(() if settings.protocol else ("event",))):
        if getattr(settings, key) != Settings.model_fields[key].default:
            raise BadKeyError(key, f"has no meaning with `{kinds[0]}`; remove it")


def _profile(request: Request, kind: type[Profile], reference: Any, location: Location) -> Profile:
    if isinstance(reference, kind):
        return reference
    folder = request.folder(str(location[0]))
    if (kind, reference, folder) not in request.profiles:
        with _blaming(location):
            request.profiles[kind, reference, folder] = load(kind, reference, folder)
    return request.profiles[kind, reference, folder]  # type: ignore[no-any-return]


def _parties(request: Request, settings: Settings) -> tuple[int, tuple[Party, ...]]:
    """The size of the group, and its parties, among whom a newcomer to a key agreement counts too."""
    key, group = ("devices", settings.devices) if settings.devices else ("device", [settings.device])
    if group == [None]:
        raise _missing("device", "nokia-e50")
    names = list(group if isinstance(group, dict) else request.names)
    places = group.items() if isinstance(group, dict) else enumerate(group)
    devices = [_profile(request, Device, reference, (key, place)) for place, reference in places]
    newcomers = party_count(0, settings.event)
    listed = len(names) or (len(devices) if len(devices) > 1 else 0)
    users = settings.users
    if listed and (users is None or request.is_default("users")):
        users = listed - newcomers
    if users is None:
        raise _missing("users", "3")
    count = users + newcomers
    if users < 2 and "steps" not in request.values:
        raise BadKeyError(key, "a protocol needs at least 2 users; add a device")
    if (len(devices) not in (1, count) and not request.is_default(key)) or len(names) not in (0, count):
        raise BadKeyError(
            key, f"{listed} devices for {count} users; give one device for everyone, or one per user"
        )
    states = settings.states or (settings.state,)
    if len(states) not in (1, count):
        raise BadKeyError(
            "states", f"{len(states)} states for {count} users; give one for all, or one per user"
        )
    with _blaming("states" if settings.states else "state"):
        return users, tuple(
            Party(names[index] if names else str(index + 1), device, device.state_name(state))
            for index, (device, state) in enumerate(islice(zip(cycle(devices), cycle(states)), count))
        )


def _default_notes(request: Request, settings: Settings, users: int) -> list[str]:
    taken = [key for key in request.files if key != "format" and (key != "users" or settings.users == users)]
    if request.default_name is None or not taken:
        return []
    return [f"Taken from the bundled scenario {request.default_name}: {', '.join(taken)}."]


def _check_operations(parties: tuple[Party, ...], algorithm: str | None, *operations: str) -> None:
    if algorithm is None:
        raise _missing("algorithm", next(iter(parties[0].device.states[parties[0].state]), "rsa-1024"))
    with _blaming("algorithm"):
        for party in parties:
            for operation in operations:
                party.device.entry(party.state, algorithm, operation)


def _check_size(settings: Settings, tasks: int, remedy: str) -> None:
    if tasks > MAX_TASKS:
        raise BadKeyError((), f"about {tasks:,} tasks are past the limit of {MAX_TASKS:,}; use {remedy}")
    uses_simpy = settings.engine == "simpy" or settings.abort
    limit = 10**8 if uses_simpy else 2 * 10**11
    if tasks * settings.replications > limit:
        raise BadKeyError(
            "replications",
            f"{settings.replications:,} replications of about {tasks:,} tasks exceed the limit of {limit:,} "
            f"tasks in all{' for the SimPy engine' if uses_simpy else ''}; use at most {limit // tasks:,}",
        )


def _check_schedule(settings: Settings, parties: tuple[Party, ...], notes: list[str]) -> int:
    """Returns the number of prolongations."""
    assert settings.schedule is not None
    prolongations = settings.prolongations
    if settings.validity is not None:
        if settings.risk is None:
            raise BadKeyError("validity", "needs a risk beside it; add one, such as --risk 4h")
        steps, needed = settings.validity / settings.risk, settings.levels_needed
        if prolongations not in (None, needed):
            raise BadKeyError("prolongations", f"validity and risk make {needed}; keep one way of saying it")
        if not math.isclose(steps, needed):
            notes.append(f"The validity is {steps:.4g} times the risk, so the prolongations are rounded up.")
        prolongations = needed
    if prolongations is None:
        raise _missing("prolongations", "10")
    with _blaming("order"):
        check_order(settings.schedule, settings.order)
    users = len(parties)
    messages = users if settings.schedule.startswith("piggybacked") else users * (users + 1) // 2
    priming = users * (users - 1) * (settings.certificates + 3) if settings.certificates else 0
    _check_size(
        settings, prolongations * (users * (users + 1) + messages) + priming, "fewer users or prolongations"
    )
    _check_operations(parties, settings.algorithm, CREATE, VERIFY, *([KEYGEN] if settings.keygen else []))
    return prolongations


def _check_key_agreement(settings: Settings, users: int, parties: tuple[Party, ...]) -> str:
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
    _check_operations(parties, algorithm, MULTIPLY, *([CREATE, VERIFY] if signs else []))
    return algorithm


def _check_own_steps(settings: Settings, steps: tuple[Step, ...], parties: tuple[Party, ...]) -> None:
    by_name = {party.name: party for party in parties}
    check_steps(steps, list(by_name))
    for index, step in enumerate(steps):
        algorithm = step.algorithm or settings.algorithm
        sized = any(isinstance(item, str) for item in (*step.payload, *(step.reply or ())))
        if algorithm is None and (step.do or sized):
            raise BadKeyError(("steps", index), "needs an algorithm; add one to the step or to the scenario")
        if step.at and step.do and algorithm:
            with _blaming(("steps", index, "do")):
                by_name[step.at].device.entry(by_name[step.at].state, algorithm, step.do)


def _check_payloads_given(steps: tuple[Step, ...], channel: Channel) -> None:
    for index, step in enumerate(steps):
        if step.to and not step.payload:
            raise BadKeyError(
                ("steps", index), f"{channel.name} needs each message's size; add `bytes` or `carries`"
            )


def _channel(request: Request, settings: Settings) -> Channel:
    reference = settings.channel
    if settings.rtt is not None:
        reference = Channel.model_validate(
            {"name": f"{format_ms(settings.rtt)} round trips", "rtt": settings.rtt}
        )
    if reference is None:
        raise _missing("channel", "bluetooth-600ms")
    given = {
        key: value for key in ("loss", "timeout", "retries") if (value := getattr(settings, key)) is not None
    }
    channel = _profile(request, Channel, reference, ("channel",)).model_copy(update=given)
    if channel.loss and channel.timeout is None:
        raise BadKeyError(
            "loss" if "loss" in given else "channel",
            f"{channel.name} loses {100 * channel.loss:.4g}% of attempts but has no timeout; "
            "give one, such as --timeout 1s --retries 3, or leave loss out with --loss 0",
        )
    return channel


def _quitter(settings: Settings, parties: tuple[Party, ...]) -> int | None:
    if settings.abort is None:
        return None
    if settings.engine == "batch":
        raise BadKeyError("engine", "only the SimPy engine can abort; use auto or simpy")
    for number, party in enumerate(parties, 1):
        if settings.abort.user in (party.name, str(number), f"user-{number}"):
            return number
    raise BadKeyError("abort", f"no such user; choose from: {', '.join(party.name for party in parties)}")
