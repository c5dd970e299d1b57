"""Who takes part, on which device and in which state."""

from itertools import cycle, islice

from icssim.base.documents import BadKeyError, blaming
from icssim.profiles.device import Device
from icssim.protocols.key_agreement import party_count
from icssim.scenario.request import Request, missing_key
from icssim.scenario.resolved import Party
from icssim.scenario.settings import Settings


def find_group(request: Request, settings: Settings) -> tuple[int, tuple[Party, ...]]:
    """The size of the group, and its parties, among whom a newcomer to a key agreement counts too."""
    key, group = ("devices", settings.devices) if settings.devices else ("device", [settings.device])
    if group == [None]:
        raise missing_key("device", "nokia-e50")
    names = list(group if isinstance(group, dict) else request.names)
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
    if (len(devices) not in (1, count) and not request.is_default(key)) or len(names) not in (0, count):
        raise BadKeyError(
            key, f"{listed} devices for {count} users; give one device for everyone, or one per user"
        )
    states = settings.states or (settings.state,)
    if len(states) not in (1, count):
        raise BadKeyError(
            "states", f"{len(states)} states for {count} users; give one for all, or one per user"
        )
    with blaming("states" if settings.states else "state"):
        return users, tuple(
            Party(names[index] if names else str(index + 1), device, device.state_name(state))
            for index, (device, state) in enumerate(islice(zip(cycle(devices), cycle(states)), count))
        )
