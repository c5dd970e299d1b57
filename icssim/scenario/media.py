"""Who talks over what: the general `channel`, and the entries of `links`."""

from dataclasses import dataclass
from itertools import combinations

from icssim.base.documents import BadKeyError
from icssim.base.errors import suggest
from icssim.base.notes import Note
from icssim.base.units import format_ms
from icssim.base.yaml_reader import Location
from icssim.profiles.channel import Channel
from icssim.profiles.path_units import ROUND_TRIPS
from icssim.scenario.request import Request, missing_key
from icssim.scenario.settings import Settings
from icssim.scenario.values import LinkEntry

TIMER_KEYS = ("timeout", "retries")
LOSS_KEYS = ("loss", *TIMER_KEYS)
OWN_TIMERS = "TCP keeps its own timers and never gives up"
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

    @property
    def link_type(self) -> str:
        return self.channel.link.type if self.channel.link else ROUND_TRIPS


def general_channel(request: Request, settings: Settings) -> Channel | None:
    """The channel for every pair that `links` does not name, with the scenario's loss."""
    if settings.channel is not None or settings.rtt is not None:
        return _channel(request, settings, ())
    if not settings.links:
        raise missing_key("channel", "bluetooth-600ms")
    for key in LOSS_KEYS:
        if getattr(settings, key) is not None and not request.reaches_links(key):
            raise BadKeyError(key, "applies to `channel`, and there is none; give it in an entry of `links`")
    return None


def named_media(request: Request, settings: Settings, names: list[str]) -> tuple[Medium, ...]:
    """A medium for each entry of `links`. A flag on loss wins over a file's entries."""
    numbers = {str(number): number for number in range(1, len(names) + 1)}
    numbers |= {name: number for number, name in enumerate(names, 1)}
    entries_by_pair: dict[tuple[int, int], int] = {}
    flags = {key: getattr(settings, key) for key in LOSS_KEYS if request.reaches_links(key)}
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
        channel = _channel(request, entry.model_copy(update=flags), ("links", index))
        stream = f"link {index + 1}"
        who = ", ".join(names[user - 1] for user in users) if len(users) <= _MOST_PARTIES_NAMED else stream
        media.append(Medium(channel, f"{channel.name} ({who})", stream, users))
    return tuple(media)


def check_timeouts(request: Request, settings: Settings, media: tuple[Medium, ...]) -> None:
    """Refuse loss that nothing would repair. `set` may have given or removed either figure."""
    for index, medium in enumerate(media, len(settings.links or ()) - len(media)):
        channel = medium.channel
        if not channel.loss or channel.timeout is not None or is_tcp(channel):
            continue
        remedy = "--timeout 1s --retries 3, or leave loss out with --loss 0"
        place: Location = ("channel",) if settings.loss is None else ("loss",)
        if settings.links and medium.users and not request.reaches_links("loss"):
            remedy = "timeout: 1 s"
            place = ("links", index, "channel" if settings.links[index].loss is None else "loss")
        raise BadKeyError(
            place,
            f"{channel.name} loses {100 * channel.loss:.4g}% of attempts but has no timeout; "
            f"give one, such as {remedy}",
        )


def check_timers_run(request: Request, settings: Settings, media: tuple[Medium, ...]) -> list[Note]:
    """TCP takes no timeout. A flag for one is refused, unless another link or a compared channel takes it.

    A file's own key only gets a note, since the file must also open with `--channel` naming TCP.
    """
    notes = []
    for key in TIMER_KEYS:
        reached = [medium for medium in media if not medium.users or request.reaches_links(key)]
        if getattr(settings, key) is None or not all(is_tcp(medium.channel) for medium in reached):
            continue
        if request.is_given(key) and not request.compares_channels:
            raise BadKeyError(key, f"{OWN_TIMERS}; leave it out, or use a link over UDP")
        notes = [
            Note("timeout-ignored", "links", f"{OWN_TIMERS}, so `timeout` and `retries` have no effect.")
        ]
    return notes


def is_tcp(channel: Channel) -> bool:
    return bool(channel.link and channel.link.is_reliable)


def _channel(request: Request, keys: Settings | LinkEntry, place: Location) -> Channel:
    reference = keys.channel
    if keys.rtt is not None:
        reference = Channel.model_validate({"name": f"{format_ms(keys.rtt)} round trips", "rtt": keys.rtt})
    given = {key: value for key in LOSS_KEYS if (value := getattr(keys, key)) is not None}
    channel = request.profile(Channel, reference, (*place, "channel"))
    if channel.uncertain:
        given["uncertain"] = channel.ranges_without(given)
    return channel.model_copy(update=given)
