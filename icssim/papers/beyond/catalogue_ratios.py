"""How far the report's claim carries that the ratios do not depend on the device."""

import pandas as pd

from icssim.base.algorithms import lookup
from icssim.papers.exhibit import Exhibit
from icssim.profiles.catalogue import bundled
from icssim.profiles.device import Device
from icssim.studies.ratios import REPORT_PHONES, ratios

_COLUMNS = ["device", "state", "algorithm", "create_ms", "verify_ms", "inner", "outer", "outer_base"]
_INNER = {"inner, RSA-1024": ("rsa-1024",), "inner, RSA-2048": ("rsa-2048", "rsa-1937")}
_ECDSA = "inner, ECDSA"
_SAME_LIBRARY = ("bouncy-castle-jvm", "wtk-emulator")
_ONLY_SIGN = ("phone-strongbox", "phone-tee", "yubikey-5")  # their hosts verify, so they have no ratio
_OUTER = {
    "outer, RSA-1024 over 512": ("rsa-1024", "rsa-512"),
    "outer, RSA-2048 over 512": ("rsa-2048", "rsa-512"),
    "outer, ECDSA-256 over 192": ("ecdsa-256", "ecdsa-192"),
}


def _comparable(device: pd.DataFrame) -> dict[str, list[float]]:
    """A device's ratios in its default state, on bases that other devices share."""
    rows = device[device["state"] == device["state"].iloc[0]].set_index("algorithm")
    inner, create = rows["inner"].dropna(), rows["create_ms"]
    return {
        **{column: [inner[name] for name in names if name in inner] for column, names in _INNER.items()},
        _ECDSA: [inner[name] for name in inner.index if lookup(name).family == "ecdsa"],
        **{
            column: [create[longer] / create[base]] if longer in create and base in create else []
            for column, (longer, base) in _OUTER.items()
        },
    }


def _span(values: list[float]) -> str:
    return (
        " to ".join(dict.fromkeys(f"{end(values):#.3g}".rstrip(".") for end in (min, max))) if values else ""
    )


def exhibit() -> Exhibit:
    table = ratios(*(name for name in bundled(Device) if name not in _ONLY_SIGN))[_COLUMNS]
    found = {str(name): _comparable(rows) for name, rows in table.groupby("device")}
    order = [*REPORT_PHONES, *(name for name in found if name not in REPORT_PHONES)]
    summary = pd.DataFrame(
        {"device": name} | {column: _span(values) for column, values in found[name].items()} for name in order
    )

    def contrast(column: str) -> str:
        phones, everyone = (
            [value for name in names for value in found[name][column]] for names in (REPORT_PHONES, found)
        )
        return f"{_span(phones)} on the report's phones, and {_span(everyone)} over the catalogue"

    same_library = [value for name in _SAME_LIBRARY for value in found[name][_ECDSA]]
    return Exhibit(
        "catalogue-ratios",
        "The ratios across the catalogue",
        "The report finds that its ratios do not depend on the device. They do depend on the library, and "
        f"RSA's vary even with the report's own.\n\n- The inner ratio of ECDSA is {contrast(_ECDSA)}. With "
        f"the report's library on a JVM and on an emulator it is {_span(same_library)}.\n- The inner ratio "
        f"of RSA-1024 is {contrast('inner, RSA-1024')}.\n- The outer ratio of RSA-2048 is "
        f"{contrast('outer, RSA-2048 over 512')}.\n\nThe table has each device's default state, with "
        "Tillich's 1937-bit keys under RSA-2048; the CSV has every state and algorithm. The report's "
        "phones share their outer ratios by construction, and `generic-2009` rounds their figures. The "
        "inner ratio of `nokia-6630` is Limmer's assumption, and those of `nokia-n95` rest on rough "
        "energies. Key stores that only sign are left out.",
        table,
        summary=summary,
    )
