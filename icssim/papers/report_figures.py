"""Figures 1 to 8 of the report, rebuilt from its text and captions."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from icssim.base.algorithms import lookup
from icssim.papers.exhibit import Exhibit
from icssim.papers.sources import elapsed_ms, profile_ms
from icssim.protocols.orders import ORDERS, handover_sequence
from icssim.reports.plots.panels import bars, curves, tiles
from icssim.scenario.settings import Settings
from icssim.studies.ratios import ratios
from icssim.studies.run import run
from icssim.studies.run.trace import CSV_COLUMNS

PHONES = {"M600i": "sony-ericsson-m600i", "E50": "nokia-e50", "5800xm": "nokia-5800xm", "6300": "nokia-6300"}
BASES = {"rsa": "rsa-512", "ecdsa": "ecdsa-192"}
_PHONE = PHONES["5800xm"]
_RSA = ("rsa-512", "rsa-768", "rsa-1024", "rsa-2048")
_ECDSA = ("ecdsa-192", "ecdsa-239", "ecdsa-256")
_TEN = range(1, 11)


def exhibits() -> Iterator[Exhibit]:
    yield _timeline(1, "parallelized", 3)
    yield from _ratios()
    yield _cost_indicator()
    yield _equal_strength()
    yield _orders()
    yield _timeline(7, "semi-sequential", 4)
    yield _semi_sequential_against_parallelized()


def _timeline(number: int, schedule: str, prolongations: int) -> Exhibit:
    result = run(
        schedule=schedule,
        users=3,
        prolongations=prolongations,
        algorithm="ecdsa-192",
        device="generic-2009",
        channel="bluetooth-600ms",
    )
    return Exhibit(
        f"report-figure-{number}",
        f"Figure {number}: the {schedule} schedule",
        f"Three users create {result.counts['signatures']} signatures for {prolongations} prolongations. "
        "A label reads `signer:level`. ECDSA is shown, since an RSA verification is too short to see.",
        result.trace[CSV_COLUMNS],
        result.plot,
    )


def _ratios() -> Iterator[Exhibit]:
    table = ratios(*PHONES.values(), state="online-powered")
    table["family"] = [lookup(name).family.upper() for name in table["algorithm"]]
    inner = table[["family", "device", "algorithm", "inner"]].rename(columns={"inner": "inner_ratio"})
    yield Exhibit(
        "report-figure-2",
        "Figure 2: inner ratios",
        "Verify time over create time. The profiles were built from Table I, so this redraws an input. "
        "The 6300 cannot run ECDSA.",
        inner,
        lambda: bars(inner, x="algorithm", y="inner_ratio", colour="device", panel="family"),
    )
    outer = pd.concat(
        table[["device", "algorithm"]].assign(
            panel=table["family"] + f", {operation}", outer_ratio=table[column]
        )
        for operation, column in (("create", "outer"), ("verify", "outer_verify"))
    )
    yield Exhibit(
        "report-figure-3",
        "Figure 3: outer ratios",
        "A time over that of RSA-512 or ECDSA-192. The report prints only the phones' average for creating, "
        "so those bars are equal by construction. The bars for verifying follow from Tables I and II.",
        outer,
        lambda: bars(outer, x="algorithm", y="outer_ratio", colour="device", panel="panel", across=2),
    )


def _computing_ms(algorithm: str, users: int, prolongations: int) -> float:
    return elapsed_ms(
        schedule="parallelized",
        users=users,
        prolongations=prolongations,
        algorithm=algorithm,
        device=_PHONE,
        channel="ideal",
    )


def _cost_indicator() -> Exhibit:
    table = pd.DataFrame(
        {
            "algorithm": algorithm,
            "users": users,
            "prolongations": g,
            "cost_indicator_creations": _computing_ms(algorithm, users, g)
            / profile_ms(_PHONE, BASES[lookup(algorithm).family], "create"),
        }
        for algorithm, users, g in product((*_RSA, *_ECDSA), (2, 3, 4), _TEN)
    )
    panels = {"RSA": _RSA, "RSA, without 2048 bits": _RSA[:-1], "ECDSA": _ECDSA}
    drawn = pd.concat(
        table[table["algorithm"].isin(shown)].assign(panel=name) for name, shown in panels.items()
    )
    return Exhibit(
        "report-figure-4",
        "Figure 4: the cost indicator",
        f"The parallelized schedule on `{_PHONE}` over `ideal`, in creations of RSA-512 or ECDSA-192. "
        "RSA's curves group by key length, and ECDSA's interleave.",
        table,
        lambda: curves(
            drawn,
            x="prolongations",
            y="cost_indicator_creations",
            colour="algorithm",
            style="users",
            panel="panel",
        ),
    )


def _equal_strength() -> Exhibit:
    pairs = (("rsa-1024", "ecdsa-192"), ("rsa-2048", "ecdsa-256"))
    table = pd.DataFrame(
        {
            "pair": " and ".join(pair),
            "algorithm": algorithm,
            "users": users,
            "prolongations": g,
            "time_s": _computing_ms(algorithm, users, g) / 1000,
        }
        for pair in pairs
        for algorithm, users, g in product(pair, (2, 3, 4, 5), _TEN)
    )
    return Exhibit(
        "report-figure-5",
        "Figure 5: run-times at equal strength",
        f"The parallelized schedule on `{_PHONE}` over `ideal`. The pairs are the report's; by its own "
        "Table VIII, ECDSA-256 is a class stronger than RSA-2048.",
        table,
        lambda: curves(table, x="prolongations", y="time_s", colour="algorithm", style="users", panel="pair"),
    )


def _orders() -> Exhibit:
    seed = Settings().seed
    table = pd.DataFrame(
        {"order": order, "prolongation": g, "turn": turn, "user": user}
        for order, g in product(ORDERS, (1, 2, 3, 4))
        for turn, user in enumerate(handover_sequence(order, 3, g, seed), 1)
    )
    return Exhibit(
        "report-figure-6",
        "Figure 6: handover orders",
        "Whose turn it is, for three users. The last two orders are drawn from the default seed; "
        "`almost-arbitrary` is known beforehand and `chaotic` is not.",
        table,
        lambda: tiles(table, x="turn", y="prolongation", colour="user", text="user", panel="order"),
    )


def _semi_sequential_against_parallelized() -> Exhibit:
    rows = []
    for algorithm, users, g in product(("rsa-1024", "ecdsa-192"), (2, 3, 4, 5), range(1, 13)):
        semi, parallel = (
            run(
                schedule=schedule,
                users=users,
                prolongations=g,
                algorithm=algorithm,
                device="generic-2009",
                channel="ideal",
            )
            for schedule in ("semi-sequential", "parallelized")
        )
        shares = {f"Time, {algorithm}": semi.time_ms["mean"] / parallel.time_ms["mean"]}
        if algorithm == "rsa-1024":
            shares = {
                "Signatures": (semi.counts["signatures"] or 0) / (parallel.counts["signatures"] or 1)
            } | shares
        rows += [
            {"cost": cost, "users": users, "prolongations": g, "share_of_parallelized_percent": 100 * share}
            for cost, share in shares.items()
        ]
    table = pd.DataFrame(rows)
    return Exhibit(
        "report-figure-8",
        "Figure 8: semi-sequential against parallelized",
        "On `generic-2009` over `ideal`. Under 100%, the semi-sequential schedule is cheaper.",
        table,
        lambda: curves(
            table,
            x="prolongations",
            y="share_of_parallelized_percent",
            colour="users",
            panel="cost",
            level=100,
        ),
    )
