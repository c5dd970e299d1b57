"""The settings and the sources behind an answer, for its report."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from icssim.base.units import format_ms
from icssim.base.version import __version__
from icssim.profiles.channel import Channel
from icssim.profiles.describing import link_in_words, link_settings
from icssim.profiles.device import Device
from icssim.protocols.graph import HASH_ALGORITHM
from icssim.reports.sections import Table
from icssim.reports.wording import counted, format_figure, format_quantile, in_common, listed, title_of
from icssim.scenario import Scenario
from icssim.scenario.ranges import ranges_of

_MOST_VALUES = 12
_SOURCE_HEADER = ("profile", "figures", "provenance", "source")
_NO_SOURCE = "no source given"
MEANINGS = {
    "plausible range": "The plausible range is the mean with all that is unmeasured fast, and all slow.",
    "wins": "Wins are the share of settings drawn from that range in which a row is fastest.",
}
"""What a paper's reader must be told of a column."""

Source = tuple[str, str, str, str]
"""A profile, its figures, their provenance and their source."""


def shared_traits(scenarios: Sequence[Scenario]) -> list[str]:
    """What all the scenarios have in common, for a title. `no closing` counts, though only rings say it."""
    shared = in_common([scenario.traits for scenario in scenarios])
    none_closes = not any(scenario.settings.closing for scenario in scenarios)
    if none_closes and any("no closing" in scenario.traits for scenario in scenarios):
        return list(dict.fromkeys([*shared, "no closing"]))
    return shared


def background(scenarios: Sequence[Scenario]) -> list[Table]:
    """Each setting with the values that it takes in these scenarios, and where their figures come from."""
    return [
        Table(["setting", "value"], _settings(scenarios), left=2),
        Table(_SOURCE_HEADER, _sources(scenarios), left=4),
    ]


def sources_of_times(uses: Iterable[tuple[Device, str, str]]) -> Table:
    """Where the times of each device, state and algorithm come from."""
    return Table(_SOURCE_HEADER, _merged(row for use in uses for row in _times(*use)), left=4)


def standing_alone(table: Table, subject: str, scenarios: Sequence[Scenario]) -> Table:
    """The table for a paper: its caption says what was simulated, and how."""
    settings = scenarios[0].settings
    devices = dict.fromkeys(party.device.name for each in scenarios for party in each.parties)
    setting = [*in_common([[each.protocol_name] for each in scenarios]), *shared_traits(scenarios)]
    setting.append(f"on {listed(list(devices))}")
    if settings.deadline and all(each.settings.deadline == settings.deadline for each in scenarios):
        setting.append(f"deadline {format_ms(settings.deadline)} at {format_quantile(settings.quantile)}")
    method = f"{counted(settings.replications, 'replication')}, seed {settings.seed}"
    caption = f"{subject}: {', '.join(setting)}"
    meanings = [MEANINGS[title] for title in table.header if title in MEANINGS]
    footer = " ".join([f"Simulated with icssim {__version__}, {method}.", *meanings])
    return replace(table, caption=caption, footer=footer)


def _settings(scenarios: Sequence[Scenario]) -> list[list[str]]:
    values: dict[str, dict[str, Any]] = defaultdict(dict)
    for scenario in scenarios:
        for name, value in scenario.describe().items():
            if name == "uncertain":  # among the sources, with the default ranges
                continue
            text = ", ".join(scenario.set_in_words) if name == "set" else _worded(name, value)
            values[name][text] = value
    return [[title_of(name), _some_of(_in_order(by_text))] for name, by_text in values.items()]


def _in_order(by_text: dict[str, Any]) -> list[str]:
    if all(isinstance(value, int | float) for value in by_text.values()):
        return sorted(by_text, key=by_text.__getitem__)
    return list(by_text)


def _worded(name: str, value: Any) -> str:
    if isinstance(value, dict):
        return "(" + ", ".join(f"{title_of(key)} {_worded(key, each)}" for key, each in value.items()) + ")"
    if isinstance(value, list | tuple):
        words = [_worded(name, each) for each in value]
        return f"{words[0]} for all" if len(words) > 3 and len(set(words)) == 1 else ", ".join(words)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return format_figure(name, value)


def _some_of(texts: list[str]) -> str:
    if len(texts) > _MOST_VALUES:
        return f"{'; '.join(texts[:3])}; ...; {texts[-1]} ({len(texts):,} values)"
    return "; ".join(texts)


def _sources(scenarios: Sequence[Scenario]) -> list[Source]:
    # By identity, as the points of a sweep share their profiles, and comparing them is slow.
    uses = {
        (id(party.device), party.state, algorithm): party.device
        for scenario in scenarios
        for algorithm in _algorithms(scenario)
        for party in scenario.parties
    }
    rows = [row for (_, state, algorithm), device in uses.items() for row in _times(device, state, algorithm)]
    rows += [row for device in uses.values() for row in _power(device)]
    used = [medium.channel for scenario in scenarios for medium in scenario.media]
    channels = {(each.name, id(each.link), id(each.rtt)): each for each in used}
    rows += [row for channel in channels.values() for row in _channel(channel)]
    changed = dict.fromkeys(path for scenario in scenarios for path in scenario.settings.set or ())
    rows += [
        ("set", path, "as given", "the settings; they replace the profiles' figures") for path in changed
    ]
    ranges = dict.fromkeys(each for scenario in scenarios for each in ranges_of(scenario))
    rows += [("uncertain", f"{each.path.name} {each.in_words}", "range", each.source) for each in ranges]
    return _merged(dict.fromkeys(rows))


def _algorithms(scenario: Scenario) -> list[str]:
    named = [scenario.settings.algorithm, *(step.algorithm for step in scenario.steps)]
    if scenario.is_chained:
        named.append(HASH_ALGORITHM)
    return list(dict.fromkeys(filter(None, named)))


def _times(device: Device, state: str, algorithm: str) -> Iterator[Source]:
    times = device.states[state].get(algorithm)
    figures: dict[tuple[str, str], list[str]] = defaultdict(list)
    for operation in times.operations if times else ():
        entry = device.entry(state, algorithm, operation)
        figures[entry.provenance, entry.source].append(f"{operation} {format_ms(entry.timing.duration.mean)}")
    for (provenance, source), means in figures.items():
        yield device.name, f"{algorithm} ({state}), means: {', '.join(means)}", provenance, source


def _power(device: Device) -> Iterator[Source]:
    power = device.power
    parts = {"base": power.base, "busy": power.busy, "idle": power.idle, "radio": power.radio}
    parts |= {f"{link} radio": milliwatts for link, milliwatts in power.radios.items()}
    known = [f"{part} {milliwatts:g} mW" for part, milliwatts in parts.items() if milliwatts is not None]
    if known:
        provenance, source = power.provenance or device.provenance, power.source or device.source
        yield device.name, f"power: {', '.join(known)}", provenance, source


def _channel(channel: Channel) -> Iterator[Source]:
    if channel.link:
        figures = link_in_words(link_settings(channel.link))
    else:
        assert channel.rtt is not None
        figures = f"round trip, mean: {format_ms(channel.rtt.duration.mean)}"
        if channel.pairs:
            figures += "; others by pair of devices"
    if channel.model_fields_set & {"source", "provenance"}:
        yield channel.name, figures, channel.provenance, channel.source
    else:
        yield channel.name, figures, "as given", ""


def _merged(rows: Iterable[Source]) -> list[Source]:
    """One row for the figures that share a profile and a source, so that a long source stands once."""
    figures: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for profile, figure, provenance, source in rows:
        figures[profile, provenance, source or _NO_SOURCE].append(figure)
    return [
        (profile, "; ".join(each), provenance, source)
        for (profile, provenance, source), each in figures.items()
    ]
