"""Who takes part, on which device and in which state."""

from itertools import cycle, islice

from icssim.base.documents import BadKeyError, blaming
from icssim.base.errors import InputError, suggest
from icssim.profiles.device import Device
from icssim.protocols.key_agreement import party_count
from icssim.scenario.by_party import names_in_steps
from icssim.scenario.request import Request, missing_key
from icssim.scenario.resolved import NO_DEVICE, Party
from icssim.scenario.settings import Settings


def find_group(request: Request, settings: Settings) -> tuple[int, tuple[Party, ...]]:
    """The size of the group, and its parties, among whom a newcomer to a key agreement counts too."""
    has_exceptions = settings.device is not None and isinstance(settings.devices, dict)
    key, group = "device", [settings.device]
    if settings.devices and not has_exceptions:
        key, group = "devices", settings.devices
    if group == [None] and "steps" in request.values:
        group = [NO_DEVICE]
    elif group == [None]:
        raise missing_key("device", "nokia-e50")
    names = list(group if isinstance(group, dict) else request.names)
    if not names and (in_steps := names_in_steps(request.values.get("steps"))):
        example = f"{{{in_steps[0]}: DEVICE, ...}}"
        raise BadKeyError(
            key, f"the steps call their parties by name, so say whose each device is: {example}"
        )
    places = group.items() if isinstance(group, dict) else enumerate(group)
    devices = [request.profile(Device, reference, (key, place)) for place, reference in places]
    newcomers = party_count(0, settings.event)
    listed = len(names) or (len(devices) if len(devices) > 1 else 0)
    users = settings.users
    if listed and (users is None or request.is_default("users")):
        users = listed - newcomers
    if users is None:
        raise missing_key("users", "3")
    count = users + newcomers
    if users < 2 and "steps" not in request.values:
        raise BadKeyError(key, "a protocol needs at least 2 users; add a device")
    if names and len(names) != count and len(devices) == 1:
        raise BadKeyError("users", f"the parties are {', '.join(names)}, which makes {listed}; leave it out")
    if (len(devices) not in (1, count) and not request.is_default(key)) or len(names) not in (0, count):
        raise BadKeyError(
            key, f"{len(devices)} devices for {count} users; give one device for everyone, or one per user"
        )
    names = names or [str(number) for number in range(1, count + 1)]
    devices = list(islice(cycle(devices), count))
    for party, reference in settings.devices.items() if has_exceptions else ():
        if party not in names:
            raise BadKeyError(("devices", party), f"no party is called {party!r}; {suggest(party, names)}")
        devices[names.index(party)] = request.profile(Device, reference, ("devices", party))
    members = zip(names, devices, _states(settings, names), strict=True)
    with blaming("states" if settings.states else "state"):
        parties = [Party(name, device, _state_of(device, state, names)) for name, device, state in members]
    return users, tuple(parties)


def _state_of(device: Device, state: str | None, names: list[str]) -> str:
    try:
        return device.state_name(state)
    except InputError:
        party, separator, _ = (state or "").partition("=")
        if not separator:
            raise
    if party in names:
        raise InputError("give every state as PARTY=STATE, or none")
    raise InputError(f"no party is called {party!r}; {suggest(party, names)}")


def _states(settings: Settings, names: list[str]) -> list[str | None]:
    """Each party's state, or None for her device's first."""
    if isinstance(settings.states, dict):
        places = {str(place + 1): place for place in range(len(names))}
        places |= {name: place for place, name in enumerate(names)}
        states = [settings.state] * len(names)
        for party, state in settings.states.items():
            if party not in places:
                raise BadKeyError(("states", party), f"no party is called {party!r}; {suggest(party, names)}")
            states[places[party]] = state
        return states
    given = list(settings.states or (settings.state,))
    if len(given) not in (1, len(names)):
        raise BadKeyError(
            "states", f"{len(given)} states for {len(names)} users; give one for all, or one per user"
        )
    return list(islice(cycle(given), len(names)))
