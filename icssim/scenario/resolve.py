"""From gathered keys to a scenario that is ready to run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from icssim.base.documents import BadKeyError, first_problem, key_of
from icssim.base.errors import UnusableError, suggest
from icssim.base.files import PathLike
from icssim.base.notes import Note
from icssim.protocols import quorums
from icssim.protocols.recipes import Recipe
from icssim.protocols.schedule_file import read_schedule
from icssim.protocols.schedules import BUILT_IN
from icssim.protocols.schedules.own import OwnSchedule, names_file, record
from icssim.protocols.steps import Steps
from icssim.scenario.changes import changed
from icssim.scenario.checks import (
    can_use_schedule,
    check_channel_is_used,
    check_key_agreement,
    check_messages,
    check_one_protocol,
    check_schedule,
    count_prolongations,
)
from icssim.scenario.declaration import Offered
from icssim.scenario.group import find_group
from icssim.scenario.keys import KEYS, MAX_TASKS
from icssim.scenario.media import check_timeouts, check_timers_run, general_channel, named_media
from icssim.scenario.overrides import paths_in_force, with_ranges_in_force
from icssim.scenario.paths import find_path, user_called
from icssim.scenario.ranges import check_ranges
from icssim.scenario.request import Request, for_one_run, gather
from icssim.scenario.resolved import Party, Scenario, common_algorithms
from icssim.scenario.settings import Settings
from icssim.scenario.step_making import with_steps

_RESOLVED_ELSEWHERE = ("device", "devices", "state", "states", "channel", "links", "set")


def load_scenario(scenario: PathLike | None = None, /, **keys: Any) -> Scenario:
    """Read a scenario file or a bundled scenario. Keys given here win over the file's."""
    return resolve(gather(scenario, for_one_run(keys)))


def resolve(request: Request) -> Scenario:
    """Check the keys, and load the profiles that they name."""
    with _locating_errors(request):
        return _resolve(request)


def parties_of(request: Request, point: dict[str, Any]) -> tuple[Party, ...]:
    """The group that these values of the keys on users and devices make."""
    request = request.with_values(**point)
    with _locating_errors(request):
        return find_group(request, Settings.model_validate(point))[1]


@contextmanager
def _locating_errors(request: Request) -> Iterator[None]:
    try:
        yield
    except BadKeyError as error:
        raise request.error(error.location, str(error)) from None
    except ValidationError as error:
        raise request.error(*first_problem(error)) from None


def is_overridden(request: Request, axis: str) -> bool:
    """Whether, at this one point, a flag takes the place of the file's key or `set.PATH`."""
    with _locating_errors(request):
        settings, scenario = _before_set(request)
        in_force = paths_in_force(request, scenario, settings.set or {})
    name, _, written = axis.partition(".")
    if not written:
        flags = [path for path in in_force if path not in request.file_paths]
        return any(find_path(scenario, path).name == f"link.{name}" for path in flags)
    others = {path: value for path, value in (settings.set or {}).items() if path != written}
    return in_force == paths_in_force(request, scenario, others)


def _resolve(request: Request) -> Scenario:
    settings, scenario = _before_set(request)
    if changes := paths_in_force(request, scenario, settings.set or {}):
        scenario = changed(scenario, changes)
    check_timeouts(request, settings, scenario.media)
    if notes := check_timers_run(request, settings, scenario.media):
        scenario = replace(scenario, notes=(*scenario.notes, *notes))
    check_messages(scenario)
    scenario = with_ranges_in_force(request, scenario)
    check_ranges(scenario)
    check_channel_is_used(request, scenario)
    if isinstance(request.values.get("schedule"), Offered) and not can_use_schedule(scenario):
        raise UnusableError(f"this scenario cannot use {settings.schedule}")
    if settings.schedule:
        check_schedule(scenario)
    return scenario


def _before_set(request: Request) -> tuple[Settings, Scenario]:
    """The keys as they were given, and the scenario with its profiles as their files state them."""
    if callable(function := request.values.get("protocol")):
        request = request.without("protocol").with_values(steps=function)
    values = dict(request.values)
    builder = values.pop("steps") if callable(values.get("steps")) else None
    if isinstance(values.get("steps"), Steps):
        values = values.pop("steps")._keys() | values
    settings = Settings.model_validate(values)
    check_one_protocol(request, settings)
    users, parties = find_group(request, settings)
    update: dict[str, Any] = dict.fromkeys(_RESOLVED_ELSEWHERE) | {"users": users}
    notes = [Note("own-note", "scenario", text) for text in settings.notes]
    usable = common_algorithms(parties) if request.is_default("algorithm") else []
    if usable and settings.algorithm not in usable:
        text = f"No algorithm was named, so {usable[0]} is used: the first that every device has."
        notes.append(Note("default-algorithm", "scenario", text))
        request, settings = request.without("algorithm"), settings.model_copy(update={"algorithm": usable[0]})
    notes += _default_notes(request, settings, users)
    own_schedule = recipe = None
    if settings.schedule:
        update["prolongations"] = count_prolongations(settings, notes)
        own_schedule = _own_schedule(request, users, update["prolongations"])
        notes += _schedule_notes(settings, own_schedule)
    elif builder:
        recipe = Recipe.of(builder, settings.finish)
    elif settings.protocol in quorums.PROTOCOLS:
        recipe = Recipe.built_in(settings.protocol)
    elif settings.protocol:
        update["algorithm"] = check_key_agreement(settings, users, parties)
    channel = general_channel(request, settings)
    links = named_media(request, settings, [party.name for party in parties])
    own_schedules = (own_schedule,) if own_schedule else ()
    filled_in = settings.model_copy(update=update)
    scenario = Scenario(filled_in, parties, channel, (), tuple(notes), own_schedules, links, recipe=recipe)
    if recipe:  # other paths may name the steps' operations, so these come first
        paths = settings.set or {}
        scenario = changed(
            scenario, {path: paths[path] for path in paths if key_of(path).startswith("steps.")}
        )
    elif not settings.schedule:
        scenario = with_steps(scenario)
    return settings, replace(scenario, aborts=_aborts(scenario), batteries=_batteries(scenario))


def _own_schedule(request: Request, users: int, prolongations: int) -> OwnSchedule | None:
    """A file is read once, and a function is run once for each size, so a sweep's points share the moves."""
    function = request.values["schedule"]
    if names_file(function):
        path = request.folder("schedule") / function
        if path not in request.profiles:
            request.profiles[path] = read_schedule(path).as_function(str(function))
        function = request.profiles[path]
    if not callable(function):
        return None
    size = (id(function), users, prolongations)
    if size not in request.profiles:
        request.profiles[size] = record(function, users, prolongations, MAX_TASKS)
    own: OwnSchedule = request.profiles[size]
    return own


def _schedule_notes(settings: Settings, own_schedule: OwnSchedule | None) -> list[Note]:
    assert settings.schedule
    schedule, notes = own_schedule or BUILT_IN[settings.schedule], []
    if own_schedule and schedule.name in BUILT_IN:
        text = f"Here {schedule.name} is your own function, not the built-in schedule of that name."
        notes.append(Note("own-schedule", "protocol", text))
    if settings.order != KEYS["order"].default and not schedule.follows_order:
        notes.append(Note("order-ignored", "protocol", f"The order has no effect on {schedule.name}."))
    return notes


def _default_notes(request: Request, settings: Settings, users: int) -> list[Note]:
    taken = [key for key in request.files if key != "format" and (key != "users" or settings.users == users)]
    if request.default_name is None or not taken:
        return []
    text = f"Taken from the bundled scenario {request.default_name}: {', '.join(taken)}."
    return [Note("defaults", "scenario", text)]


def _batteries(scenario: Scenario) -> dict[int, float]:
    settings, names = scenario.settings, [party.name for party in scenario.parties]
    batteries = dict.fromkeys(range(1, len(names) + 1), settings.battery) if settings.battery else {}
    for name, capacity in (settings.batteries or {}).items():
        user = user_called(scenario, name)
        if user is None:
            raise BadKeyError(("batteries", name), f"no party is called {name!r}; {suggest(name, names)}")
        batteries[user] = capacity
    return batteries


def _aborts(scenario: Scenario) -> dict[int, float]:
    """A user falls silent only once, so of her aborts the earliest counts."""
    settings, aborts = scenario.settings, []
    for index, (name, time_ms) in enumerate(settings.every_abort):
        user = user_called(scenario, name) or user_called(scenario, name.removeprefix("user-"))
        if user is None:
            names = ", ".join(party.name for party in scenario.parties)
            place = "abort" if settings.abort else ("aborts", index)
            raise BadKeyError(place, f"no such user; choose from: {names}")
        aborts.append((time_ms, user))
    earliest: dict[int, float] = {}
    for time_ms, user in sorted(aborts):
        earliest.setdefault(user, time_ms)
    return earliest
