"""Energy as power times time. Where a part took time and its power is unknown, there is no total."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from icssim.analysis.usage import Usage
from icssim.base.notes import Note, Weight
from icssim.profiles.device import Power
from icssim.scenario import Scenario

_NO_TIME = 1e-9  # as a share of the run: what rounding leaves of the waiting of one who never waits


@dataclass(frozen=True)
class Energy:
    """One user's energy in its parts. A part without a power figure is None."""

    computing_mj: float | None
    radio_mj: float | None
    idle_mj: float | None
    base_mj: float | None
    floor_mj: float | None
    """The sum of all that is known, or None if the profile has no power figure."""
    missing: tuple[str, ...]
    """The paths of the powers that a total needs."""

    @property
    def total_mj(self) -> float | None:
        """None unless every part that took time is known."""
        return None if self.missing else self.floor_mj


def _has_power(power: Power, computing_mj: float) -> bool:
    """Whether any power is known: one of the device's, or that of an operation which took place."""
    figures = (power.busy, power.idle, power.radio, power.base, *power.radios.values())
    return computing_mj > 0 or any(figure is not None for figure in figures)


def energy_of(scenario: Scenario, usage: Usage, user: int) -> Energy:
    """What this usage costs one user. Beside a `base`, a part that the profile omits counts as nothing."""
    power, waiting_ms = scenario.parties[user - 1].device.power, usage.waiting_ms(user)
    known_radio_mj, unknown_radios = _radio_mj(scenario, power, usage.radios_of(user))
    idle_mj, base_mj = _drawn_mj(power.idle, waiting_ms), _drawn_mj(power.base, usage.elapsed_ms)

    missing = ["power.busy"] if usage.unpriced_ms[user] else []
    missing += unknown_radios
    if power.idle is None and waiting_ms > _NO_TIME * usage.elapsed_ms:
        missing.append("power.idle")
    if power.base is not None:
        missing = [path for path in missing if path.removeprefix("power.radios.") in power.radios]

    if not _has_power(power, usage.computing_mj[user]):
        return Energy(None, None, None, None, None, tuple(missing))
    known_parts = (usage.computing_mj[user], known_radio_mj, idle_mj, base_mj)
    return Energy(
        computing_mj=None if "power.busy" in missing else usage.computing_mj[user],
        radio_mj=None if unknown_radios else known_radio_mj,
        idle_mj=idle_mj,
        base_mj=base_mj,
        floor_mj=sum(part or 0.0 for part in known_parts),
        missing=tuple(missing),
    )


def _drawn_mj(power_mw: float | None, time_ms: float) -> float | None:
    return None if power_mw is None else power_mw * time_ms / 1000


def _radio_mj(scenario: Scenario, power: Power, on_ms: dict[int, float]) -> tuple[float | None, list[str]]:
    """The energy of the radios whose power is known, and the paths of the others that were on."""
    known, unknown = [], []
    for medium, time_ms in (on_ms or {0: 0.0}).items():
        link = scenario.media[medium].channel.link
        energy_mj = _drawn_mj(power.radio_mw(link.type if link else None), time_ms)
        if energy_mj is not None:
            known.append(energy_mj)
        elif time_ms:
            is_named = link is not None and link.type in power.radios
            unknown.append(f"power.radios.{link.type}" if link and is_named else "power.radio")
    return sum(known) if known else None, list(dict.fromkeys(unknown))


def missing_powers(scenario: Scenario, energies: Sequence[Energy]) -> str:
    """In words, the figures to give for a total. It is empty if there are none."""
    devices: dict[tuple[str, ...], dict[str, None]] = defaultdict(dict)
    for party, energy in zip(scenario.parties, energies, strict=True):
        if energy.missing:
            devices[energy.missing][party.device.name] = None
    return "; ".join(f"{', '.join(paths)} of {', '.join(names)}" for paths, names in devices.items())


def energy_notes(scenario: Scenario, energies: Sequence[Energy]) -> list[Note]:
    """Which powers are assumed, and which a total needs."""
    notes: list[Note] = []
    for device in (party.device for party in scenario.parties):
        if device.power.provenance == "assumed":
            text = f"The power of {device.name} is assumed ({device.power.source or 'no source given'})."
            notes.append(Note("assumed-power", "energy", text))
    if missing := missing_powers(scenario, energies):
        text = f"The total energy is unknown. It needs {missing}, in the profile or with --set."
        weight = Weight.DECISIVE if scenario.batteries else Weight.REMARK
        notes.append(Note("energy-unknown", "energy", text, weight))
    return notes
