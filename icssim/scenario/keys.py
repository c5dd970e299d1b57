"""The keys of a scenario, each declared once.

Flags, axes, the schema, the record and the fingerprint all follow from this list. The annotations are
read only when `settings` builds its model, so that `--help` needs neither pydantic nor NumPy.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, Literal

from icssim.protocols.orders import Order
from icssim.protocols.schedules import BUILT_IN
from icssim.scenario.declaration import Key, Shape, key

if TYPE_CHECKING:
    from icssim.scenario import values

MAX_REPLICATIONS = 20_000_000
MAX_TASKS = 1_000_000


class Keys:
    """In this order the keys are listed in `--help`, and vary in a sweep."""

    format: values.FormatVersion = key(
        "The version of the file format.", 1, shape=Shape.WHOLE, recorded=False
    )
    name: str | None = key("A title for the result.", shape=Shape.WHOLE, bears_on_figures=False)
    description: str | None = key(
        "For readers of the file.", shape=Shape.WHOLE, recorded=False, bears_on_figures=False
    )
    notes: tuple[str, ...] = key("Appear in the result.", (), shape=Shape.WHOLE, recorded=False)

    schedule: values.ScheduleName | None = key(
        f"{', '.join(BUILT_IN)}; all; report, for the first four; FILE.yaml; "
        "or, on the command line, FILE.py:FUNCTION.",
        flag="NAME",
        only_with="schedule",
        takes_code=True,
    )
    protocol: values.Protocol | None = key(
        "In place of a schedule: a quorum, frost or multisig; or a key agreement, ake1, tgdh, llk, mti-a0 "
        "or all four.",
        flag="NAME",
        only_with="protocol",
        takes_code=True,
        all=("ake1", "tgdh", "llk", "mti-a0"),
    )
    steps: values.SomeSteps | None = key(
        "A protocol of your own, in place of a schedule.",
        flag="FILE.py:FUNCTION",
        shape=Shape.WHOLE,
        only_with="steps",
        takes_code=True,
    )
    finish: values.Name | None = key(
        "The id of the step that ends the run; nothing else is waited for.", flag="ID", only_with="steps"
    )
    event: values.Event = key(
        "For a key agreement: setup (the default), join or leave.", "setup", flag="NAME", only_with="protocol"
    )

    users: values.GroupSize | None = key("The size of the group.", flag="N")
    prolongations: Annotated[int, values.between(1, MAX_TASKS)] | None = key(
        "The number of levels to sign.", flag="G", only_with="schedule"
    )
    validity: values.Span | None = key(
        "How long the contract holds; with --risk, in place of --prolongations.",
        flag="TIME",
        unit="_ms",
        only_with="schedule",
    )
    risk: values.Span | None = key(
        "The length of one level, such as 4h.", flag="TIME", unit="_ms", only_with="schedule"
    )
    algorithm: values.AlgorithmName | None = key("Such as rsa-1024, ecdsa-256 or ml-dsa-44.", flag="NAME")

    device: values.Reference = key(
        "A bundled name or a path: once for everyone, once per user, or PARTY=DEVICE.",
        flag="DEVICE",
        instead_of="devices",
        per_user="devices",
        recorded=False,
    )
    devices: values.Group = key(
        "One device per user, as a list or by the parties' names.", shape=Shape.PER_USER
    )
    state: values.Name | None = key(
        "The devices' condition: once for everyone, once per user, or PARTY=STATE.",
        flag="STATE",
        instead_of="states",
        per_user="states",
        recorded=False,
    )
    states: values.States = key(
        "One state per user as a list, or some parties' by their names.", shape=Shape.PER_USER
    )
    channel: values.Reference = key("A bundled name or a path.", flag="CHANNEL", instead_of="rtt")
    rtt: values.Milliseconds | None = key(
        "A constant round trip, in place of --channel.", flag="TIME", unit="_ms", recorded=False
    )
    links: tuple[values.LinkEntry, ...] | None = key(
        "Channels between some of the parties, each a medium of its own.", shape=Shape.WHOLE
    )

    prolong_by: Annotated[Literal["signature", "hash-chain"], values.AnyCase] = key(
        "signature (the default), or hash-chain: each user signs once, and further levels are hashes.",
        "signature",
        flag="NAME",
        only_with="schedule",
    )
    set: values.Paths | None = key(
        "Change a number: link.KEY, links.N.KEY, speed[.PARTY], cores, power.PART or steps.NAME. Repeatable.",
        flag="PATH=VALUE",
        shape=Shape.PATHS,
    )
    uncertain: values.Ranges | None = key(
        "A plausible range for a path of --set: LOW..HIGH, or a share such as 50%. Repeatable.",
        flag="PATH=RANGE",
        shape=Shape.RANGES,
    )
    order: Annotated[Order, values.AnyCase] = key(
        "round-robin (the default), rotating, bounce-back, almost-arbitrary or chaotic.",
        "round-robin",
        flag="NAME",
        only_with="schedule",
    )
    timing: Annotated[Literal["lockstep", "overlapped", "first-come"], values.AnyCase] = key(
        "lockstep (the default), overlapped or first-come.",
        "lockstep",
        flag="NAME",
    )
    closing: bool = key(
        "On by default: a ring goes on until all hold the contract. --no-closing gives the report's counts.",
        True,
        only_with="schedule",
        tolerated=True,
    )
    cold_start: bool = key("Charge each device's slower first execution once.", False)
    keygen: bool = key("Start with key generation.", False, only_with="schedule")
    certificates: Annotated[int, values.between(0, 1000)] = key(
        "Start with every pair verifying N certificates and answering a challenge.",
        0,
        flag="N",
        only_with="schedule",
    )
    envelope: Annotated[int, values.between(0, 1_000_000)] = key(
        "Sent with each contract signature on a link model; 16 by default.",
        16,
        flag="BYTES",
        only_with="schedule",
        tolerated=True,
    )

    loss: values.Share | None = key("The chance that an attempt is lost, such as 5%.", flag="SHARE", unit="")
    timeout: values.Milliseconds | None = key(
        "How long a lost attempt holds the channel.", flag="TIME", unit="_ms"
    )
    retries: values.Retries | None = key("The repeats after which a run has failed.", flag="N")
    battery: values.Capacity | None = key(
        "For signings per charge, such as '1200 mAh at 3.7 V' or 4.4Wh: for everyone, or PARTY=CAPACITY.",
        flag="CAPACITY",
        unit="_mj",
        instead_of="batteries",
        per_user="batteries",
    )
    batteries: dict[values.Name, values.Capacity] | None = key(
        "Some parties' capacities, by name or number.", shape=Shape.WHOLE, unit="_mj"
    )
    abort: values.Aborting = key(
        "That user falls silent at that time, such as 2@1.5s. Repeat it for several users.",
        flag="USER@TIME",
        instead_of="aborts",
        per_user="aborts",
    )
    aborts: values.Aborts | None = key("A list of USER@TIME, which all take place.", shape=Shape.PER_USER)

    deadline: values.Milliseconds | None = key(
        "The time within which the run should finish.", flag="TIME", unit="_ms"
    )
    quantile: values.Quantile = key(
        "At which the deadline is judged; p95 by default.", 0.95, flag="Q", unit=""
    )
    replications: Annotated[int, values.between(1, MAX_REPLICATIONS)] = key(
        "1000 by default.", 1000, flag="N"
    )
    seed: Annotated[int, values.between(0, 2**63 - 1)] = key(
        "Of the random numbers; fixed by default.", 2009, flag="N"
    )
    engine: Annotated[Literal["auto", "simpy", "batch"], values.AnyCase] = key(
        "auto (the default), simpy or batch. All give the same numbers.",
        "auto",
        flag="NAME",
        all=(),
        recorded=False,
        bears_on_figures=False,
    )


KEYS: dict[str, Key] = {name: value for name, value in vars(Keys).items() if isinstance(value, Key)}
