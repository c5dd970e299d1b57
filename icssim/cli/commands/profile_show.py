from typing import Annotated, Any

import typer

from icssim.base.units import format_ms
from icssim.cli.app import JsonFlag, profile_app
from icssim.cli.output import print_json, print_sections
from icssim.reports.sections import Facts, Section, Table
from icssim.reports.text import bullets

_SHARING = {
    True: "one transfer at a time",
    "per-sender": "one transfer at a time from each sender",
    False: "transfers side by side",
}


@profile_app.command("show", epilog="Example: icssim profile show bluetooth-2009")
def show_command(
    profile: Annotated[str, typer.Argument(help="A bundled name, or a profile's path.")],
    json: JsonFlag = False,
) -> None:
    """Show a device's or a channel's figures, each with its source."""
    from icssim.profiles.describing import describe_profile

    described = describe_profile(profile)
    if json:
        print_json(described)
        return
    title = ": ".join(filter(None, (described["name"], described["description"])))
    details = [f"{key}: {value}" for key, value in described["details"].items()]
    sections: list[Section] = [Facts([title, f"Source: {described['source'] or 'none given'}", *details])]
    sections += _device(described) if "entries" in described else _channel(described)
    ranges = [
        f"Uncertain: {path} {each['range']}. Source: {each['source'] or 'none given'}"
        for path, each in described["uncertain"].items()
    ]
    sections.append(Facts(ranges))
    if described["notes"]:
        sections.append(Facts(["Notes", *bullets(described["notes"])]))
    print_sections(sections)


def _sourced(header: list[str], rows: list[list[Any]], figures: list[Any], general: str) -> Table:
    """The rows, each with its provenance, and with a footnote where its source is not the profile's own."""
    sources = list(dict.fromkeys(figure["source"] for figure in figures if figure["source"] != general))
    for row, figure in zip(rows, figures, strict=True):
        reference = f" [{sources.index(figure['source']) + 1}]" if figure["source"] != general else ""
        row.append(figure["provenance"] + reference)
    footnotes = "\n".join(f"[{number}] {source}" for number, source in enumerate(sources, 1))
    return Table([*header, "provenance"], rows, left=header.index("mean"), footer=footnotes)


def _device(device: dict[str, Any]) -> list[Section]:
    rows = [
        [
            *(entry[key] for key in ("state", "algorithm", "operation")),
            *(format_ms(entry[key]) for key in ("mean_ms", "median_ms")),
            "" if entry["first_ms"] is None else format_ms(entry["first_ms"]),
            entry["samples"] or "",
        ]
        for entry in device["entries"]
    ]
    header = ["state", "algorithm", "operation", "mean", "median", "first call", "samples"]
    return [_sourced(header, rows, device["entries"], device["source"]), _power(device)]


def _power(device: dict[str, Any]) -> Facts:
    general = {"base": device["base_power_mw"], **device["power_mw"]}
    parts = [f"{part} {mw:g} mW" for part, mw in general.items() if mw is not None]
    for link_type, mw in device["radios_mw"].items():
        figure = "unknown" if mw is None else f"{mw:g} mW"
        parts.append(f"radio on {link_type} {figure}")
    if not parts:
        return Facts([])
    return Facts([f"Power: {', '.join(parts)}. Source: {device['power_source'] or 'none given'}"])


def _covered(covers_bytes: int | None, per_byte_ms: float | None) -> str:
    if covers_bytes is None:
        return "any message takes as long"
    if per_byte_ms is None:
        return f"up to {covers_bytes:,} bytes each way; a larger message is refused"
    return f"up to {covers_bytes:,} bytes each way, and {format_ms(per_byte_ms)} for each further byte"


def _channel(channel: dict[str, Any]) -> list[Section]:
    from icssim.profiles.describing import link_in_words

    medium = [
        f"Medium: {_SHARING[channel['shared']]}{', with broadcast' if channel['broadcast'] else ''}",
        f"Loss: {100 * channel['loss']:.4g}%",
    ]
    if channel["timeout_ms"] is not None:
        retries = "no limit" if channel["retries"] is None else channel["retries"]
        medium.append(f"Timeout: {format_ms(channel['timeout_ms'])}; retries: {retries}")
    if channel["link"]:
        return [Facts([f"Link: {link_in_words(channel['link'])}"]), Facts(medium)]
    return [*_round_trips(channel), Facts(medium)]


def _round_trips(channel: dict[str, Any]) -> list[Section]:
    general = {"provenance": channel["rtt_provenance"], "source": channel["rtt_source"]}
    trips = [{"sender": "any", "replier": "any", "rtt_ms": channel["rtt_ms"], **general}, *channel["pairs"]]
    figures = ("mean", "median", "min")
    rows = [
        [trip["sender"], trip["replier"], *(format_ms(trip["rtt_ms"][key]) for key in figures)]
        for trip in trips
    ]
    limits = [
        f"Size: {_covered(channel['covers_bytes'], channel['per_byte_ms'])}",
        f"A step's one-way message: {100 * channel['one_way']:.4g}% of a round trip",
    ]
    return [_sourced(["sender", "replier", *figures], rows, trips, channel["source"]), Facts(limits)]
