"""Who talks over what: the general `channel`, and the entries of `links`."""

from dataclasses import dataclass
from itertools import combinations

from icssim.base.documents import BadKeyError
from icssim.base.errors import suggest
from icssim.base.notes import Note
from icssim.base.units import format_ms
from icssim.base.yaml_reader import Location
from icssim.profiles.channel import Channel
from icssim.scenario.request import Request, missing_key
from icssim.scenario.settings import Settings
from icssim.scenario.values import LinkEntry

_LOSS_KEYS = ("loss", "timeout", "retries")
_MOST_PARTIES_NAMED = 3


@dataclass(frozen=True)
class Medium:
    """A channel as some parties use it. Each medium has its own queue and its own loss."""

    channel: Channel
    name: str
    stream: str = "channel"
    """Names its random numbers and its resources."""
    users: tuple[int, ...] = ()
    """Those whom it joins. The general channel names none, and serves every other pair."""


def general_channel(request: Request, settings: Settings) -> Channel | None:
    """The channel for every pair that `links` does not name, with the scenario's loss."""
    if settings.channel is not None or settings.rtt is not None:
        return _channel(request, settings, ())
    if not settings.links:
        raise missing_key("channel", "bluetooth-600ms")
    for key in _LOSS_KEYS:
        if getattr(settings, key) is not None:
            raise BadKeyError(key, "applies to `channel`, and there is none; give it in an entry of `links`")
    return None


def named_media(request: Request, settings: Settings, names: list[str]) -> tuple[Medium, ...]:
    """A medium for each entry of `links`."""
    numbers = {str(number): number for number in range(1, len(names) + 1)}
    numbers |= {name: number for number, name in enumerate(names, 1)}
    entries_by_pair: dict[tuple[int, int], int] = {}
    media = []
    for index, entry in enumerate(settings.links or ()):
        place = ("links", index, "between")
        if unknown := [name for name in entry.between if name not in numbers]:
            raise BadKeyError(place, f"no party is called {unknown[0]!r}; {suggest(unknown[0], names)}")
        users = tuple(numbers[name] for name in entry.between)
        if len(set(users)) < max(len(users), 2):
            raise BadKeyError(place, "name two or more parties, each once")
        for pair in combinations(sorted(users), 2):
            if (first := entries_by_pair.setdefault(pair, index)) != index:
                one, other = (names[user - 1] for user in pair)
                raise BadKeyError(
                    place, f"entry {first + 1} joins {one} and {other} too; keep one link a pair"
                )
        channel, stream = _channel(request, entry, ("links", index)), f"link {index + 1}"
        who = ", ".join(names[user - 1] for user in users) if len(users) <= _MOST_PARTIES_NAMED else stream
        media.append(Medium(channel, f"{channel.name} ({who})", stream, users))
    return tuple(media)


def loss_notes(settings: Settings, channel: Channel | None) -> list[Note]:
    """Where a key on loss does less than a user may expect."""
    notes = []
    if settings.links and channel and any(getattr(settings, key) is not None for key in _LOSS_KEYS):
        text = f"The scenario's loss applies to {channel.name} only; each entry of `links` has its own."
        notes.append(Note("loss-of-one-channel", "links", text))
    is_reliable = channel and channel.link and channel.link.is_reliable
    if is_reliable and (settings.timeout is not None or settings.retries is not None):
        text = "TCP keeps its own timers and never gives up, so `timeout` and `retries` have no effect."
        notes.append(Note("timeout-ignored", "links", text))
    return notes


def _channel(request: Request, keys: Settings | LinkEntry, place: Location) -> Channel:
    reference = keys.channel
    if keys.rtt is not None:
        reference = Channel.model_validate({"name": f"{format_ms(keys.rtt)} round trips", "rtt": keys.rtt})
    given = {key: value for key in _LOSS_KEYS if (value := getattr(keys, key)) is not None}
    channel = request.profile(Channel, reference, (*place, "channel")).model_copy(update=given)
    repairs_loss = channel.link and channel.link.is_reliable
    if channel.loss and channel.timeout is None and not repairs_loss:
        remedy = "--timeout 1s --retries 3, or leave loss out with --loss 0"
        raise BadKeyError(
            (*place, "loss" if "loss" in given else "channel"),
            f"{channel.name} loses {100 * channel.loss:.4g}% of attempts but has no timeout; "
            f"give one, such as {'timeout: 1 s' if place else remedy}",
        )
    return channel
