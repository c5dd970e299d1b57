"""The bytes that a message carries."""

from typing import NamedTuple

from icssim.base.algorithms import lookup
from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.profiles.channel import Channel
from icssim.protocols.graph import CHAIN_LINK_BYTES, Payload, Task
from icssim.scenario import Scenario
from icssim.workload.operations import Notes

CERTIFICATE_FIELDS_BYTES = 200  # names, dates and framing of a small X.509 certificate
_FIELDS = {"signature": "signature_bytes", "public-key": "public_key_bytes", "ciphertext": "ciphertext_bytes"}


class Payloads(NamedTuple):
    """What a transfer carries."""

    sizes: tuple[int, ...]
    """The bytes sent, and for an exchange the bytes replied."""
    is_known: bool
    """False if a message states no size, or if `sizes` lack an item whose size is unknown."""


def payloads_of(scenario: Scenario, channel: Channel, task: Task, notes: Notes) -> Payloads:
    """The sizes of a transfer. A link model needs them all, and a channel of round trips can do without."""
    directions = [(task.user, len(task.signatures), task.payload)]
    if task.is_exchange:
        directions.append((task.peer, len(task.reply), task.reply_payload))
    algorithm, envelope = task.algorithm or scenario.settings.algorithm or "", scenario.settings.envelope
    sizes, is_known = [], True
    for number, (sender, levels, payload) in enumerate(directions):
        known = _item_sizes(scenario, sender, algorithm)
        if task.full_signatures is None:
            items = _plain(payload) + ["signature", envelope] * levels
            sent_as = f"A signature is sent as {known['signature']} bytes and an envelope of {envelope}."
        else:
            items = _plain(payload) + [CHAIN_LINK_BYTES, envelope] * levels
            items += ["signature"] * task.full_signatures[number]
            sent_as = (
                f"A level is sent as a hash of {CHAIN_LINK_BYTES} bytes and an envelope of {envelope}, "
                f"with a signature of {known['signature']} where the receiver lacks it."
            )
        unknown = [item for item in items if isinstance(item, str) and known[item] is None]
        if unknown:
            fields = " and ".join(dict.fromkeys(_FIELDS[item] for item in unknown))
            device = scenario.parties[sender - 1].device.name
            remedy = f"add {fields} under {algorithm} in the profile of {device}"
            if channel.link:
                raise InputError(
                    f"{channel.name} needs the sizes of {algorithm}, which are unknown; {remedy}"
                )
            if channel.covers_bytes is not None:
                text = (
                    f"The sizes of {algorithm} are unknown, and are assumed to fit into the "
                    f"{channel.covers_bytes:,} bytes that a round trip of {channel.name} covers; {remedy}."
                )
                notes[Note("signature-size", "protocol", text, Weight.DECISIVE)] = None
        size = sum(item if isinstance(item, int) else known[item] or 0 for item in items)
        size_counts = channel.link or (channel.covers_bytes is not None and size > channel.covers_bytes)
        if size_counts and levels and not unknown:
            notes[Note("signature-size", "protocol", sent_as)] = None
        if size_counts and "certificate" in payload:
            text = f"A certificate is assumed to be a key, a signature and {CERTIFICATE_FIELDS_BYTES} bytes."
            notes[Note("certificate-size", "protocol", text)] = None
        sizes.append(size)
        is_known = is_known and bool(items) and not unknown
    return Payloads(tuple(sizes), is_known)


def _item_sizes(scenario: Scenario, sender: int, algorithm: str) -> dict[str, int | None]:
    """The sender's profile wins over the algorithm's usual sizes."""
    party = scenario.parties[sender - 1]
    own, usual = party.device.states[party.state].get(algorithm), lookup(algorithm)
    return {item: getattr(own, field, None) or getattr(usual, field) for item, field in _FIELDS.items()}


def _plain(payload: Payload) -> list[str | int]:
    """The items, with each certificate taken apart."""
    items: list[str | int] = []
    for item in payload:
        if item == "certificate":
            items += ["signature", "public-key", CERTIFICATE_FIELDS_BYTES]
        else:
            items.append(item)
    return items
