"""Energy as power times time, and what is missing from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from icssim.analysis.usage import Usage
from icssim.base.notes import Note
from icssim.profiles.device import Device, Power
from icssim.scenario import Scenario


@dataclass(frozen=True)
class Energy:
    """One user's energy in its parts. A part without a power figure is None."""

    computing_mj: float | None = None
    radio_mj: float | None = None
    idle_mj: float | None = None
    base_mj: float | None = None
    missing: tuple[str, ...] = ("computing", "radio", "idle")
    """The powers that are unknown, so that the total is a floor."""

    @property
    def total_mj(self) -> float | None:
        """The sum of the known parts."""
        parts = (self.computing_mj, self.radio_mj, self.idle_mj, self.base_mj)
        known = [part for part in parts if part is not None]
        return sum(known) if known else None


def has_power(device: Device) -> bool:
    """Whether the profile gives any power figure."""
    power = device.power
    if any(figure is not None for figure in (power.busy, power.idle, power.radio, power.base)):
        return True
    if any(figure is not None for figure in power.radios.values()):
        return True
    return any(entry.timing.power is not None for entry in device.entries())


def energy_of(scenario: Scenario, usage: Usage, user: int) -> Energy:
    """What this usage costs one user."""
    power = scenario.parties[user - 1].device.power
    computing_mj = None if math.isnan(usage.computing_mj[user]) else usage.computing_mj[user]
    radio_mj, missing = _radio_mj(scenario, power, usage.radios_of(user))
    if computing_mj is None:
        missing.insert(0, "computing")
    if power.idle is None:
        missing.append("idle")
    idle_mj, base_mj = _drawn_mj(power.idle, usage.waiting_ms(user)), _drawn_mj(power.base, usage.elapsed_ms)
    return Energy(computing_mj, radio_mj, idle_mj, base_mj, tuple(missing))


def _drawn_mj(power_mw: float | None, time_ms: float) -> float | None:
    return None if power_mw is None else power_mw * time_ms / 1000


def _radio_mj(scenario: Scenario, power: Power, on_ms: dict[int, float]) -> tuple[float | None, list[str]]:
    """The energy of the radios whose power is known, and the names of the others."""
    known, unknown = [], []
    for medium, time_ms in (on_ms or {0: 0.0}).items():
        link = scenario.media[medium].channel.link
        energy_mj = _drawn_mj(power.radio_mw(link.type if link else None), time_ms)
        if energy_mj is not None:
            known.append(energy_mj)
        elif link and (power.radio is not None or power.radios):
            unknown.append(f"{link.type} radio")
        else:
            unknown.append("radio")
    return sum(known) if known else None, list(dict.fromkeys(unknown))


def energy_notes(scenario: Scenario, energies: Sequence[Energy]) -> list[Note]:
    """Where energy is unknown, a floor, or rests on assumed power."""
    notes: list[Note] = []
    without: dict[str, None] = {}
    for party, energy in zip(scenario.parties, energies, strict=True):
        name, power = party.device.name, party.device.power
        if energy.total_mj is None:
            without[name] = None
        elif energy.missing:
            text = f"The energy of {name} is a floor: its {' and '.join(energy.missing)} power is unknown."
            notes.append(Note("energy-floor", "energy", text))
        if power.provenance == "assumed":
            text = f"The power of {name} is assumed ({power.source or 'no source given'})."
            notes.append(Note("assumed-power", "energy", text))
    if without:
        text = f"Energy is unknown for {', '.join(without)}: no power figures are given."
        notes.append(Note("energy-unknown", "energy", text))
    return notes
