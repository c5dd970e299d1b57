"""What each column of a table is. A column holds times only if every word of its heading is understood."""

import re
from typing import NamedTuple

from icssim.base.algorithms import operation_name
from icssim.base.headings import CYCLES, Header, Heading, unit_cell
from icssim.measurements.findings import ROUND_TRIP
from icssim.measurements.names import Identity, identify

OPERATIONS = ("keygen", "create", "verify", "agree", "multiply", "hash", "encapsulate", "decapsulate")
RAW, MEAN, MEDIAN = "", "mean", "median"
_ROLES = {
    "algorithm": "algorithm, algorithm name, algo, alg, scheme, signature scheme, signature algorithm, kem",
    "operation": "operation, op, operation name",
    "name": "name, benchmark, benchmark name, bench, test, test name, test case, case, function, method",
    "size": "bits, key size, keysize, key bits, key length, key size bits, key length bits",
    "level": "level, security level, nist level, security category, category",
    "state": "state, condition",
    "unit": "unit, units, time unit",
    "count": "iterations, iters, count, calls, ops, operations, loops, repetitions, reps, runs, samples",
}
_ROLE_OF = {name: role for role, names in _ROLES.items() for name in names.split(", ")}
_STATISTICS = {
    **dict.fromkeys(("mean", "avg", "average"), MEAN),
    **dict.fromkeys(("median", "p50"), MEDIAN),
    **dict.fromkeys(("sd", "std", "stdev", "stddev", "popstdev", "dev", "deviation", "standard"), "sd"),
    **dict.fromkeys(("min", "minimum"), "min"),
    **dict.fromkeys(("max", "maximum"), "max"),
}
_TIME_WORDS = {"time", "times", "duration", "elapsed", "runtime", "execution", "exec", "latency"}
_FILLERS = {*_TIME_WORDS, "real", "wall", "per", "of", "throughput", "rate", "speed", "measured", "observed"}
_RESULTS = ("throughput", "rate", "speed", "performance", "result")  # times only where the cells have units
# Tables of signatures and key encapsulation share columns.
_SHARED = ({"create", "encapsulate"}, {"verify", "decapsulate"})
_NUMBER = r"\d[\d., ]*|[.,]\d+"
_UNIT = r"(?:\S?s(?:/op)?|(?:ops)?/s(?:ec)?)"
_ROUND_TRIPS = ("rtt", "round trip", "round trips", "roundtrip", "ping")
# A heading with one of these counts the rows or describes a result, so its column tells no conditions apart.
_INCIDENTAL = """iteration iter run trial rep repeat repetition round sample index idx id i no nr number seq
    timestamp date datetime start end remark remarks note notes comment comments energy power temperature temp
    memory mem ram rss heap stack percent error cv p90 p95 p99 signature sig pk sk ct ss public private secret
    ciphertext attempts rejections seed"""
_SETTINGS = "message msg payload data input threads batch clock frequency freq mhz size"
_MACHINES = "device board platform machine host cpu processor mcu chip target hardware"


class Figure(NamedTuple):
    """A column of times or rates."""

    position: int
    heading: Heading
    statistic: str
    said: Identity


class Layout(NamedTuple):
    """A header, understood."""

    header: Header
    labels: dict[str, int]
    """The columns that say what a row is, by role."""
    figures: list[Figure]
    others: list[int]
    """The columns that may tell conditions apart, such as devices or lengths of a message."""

    @property
    def is_channel(self) -> bool:
        """Whether it holds round trips."""
        return self.figures[0].said.operation == ROUND_TRIP

    @property
    def has_unit(self) -> bool:
        """Whether a heading or a column gives a unit."""
        return "unit" in self.labels or any(figure.heading.unit for figure in self.figures)

    @property
    def is_named(self) -> bool:
        """Whether the header itself tells where the algorithm or the operation stands."""
        named = any(figure.said.algorithm or figure.said.operation for figure in self.figures)
        return named or bool(self.labels.keys() & {"algorithm", "operation", "name"})


def roles(header: Header) -> dict[str, int]:
    """Each role's first column."""
    numbered = reversed(list(enumerate(header.headings)))
    return {_ROLE_OF[each.name]: at for at, each in numbered if each.name in _ROLE_OF and not each.unit}


def is_setting(heading: Heading) -> bool:
    """Whether a column of numbers is plainly something that the experimenter chose."""
    return bool(set(heading.name.split()) & set(_SETTINGS.split()))


def is_machine(heading: Heading) -> bool:
    """Whether a column says where a row was measured, which parts even different operations."""
    return heading.name.removesuffix(" name") in _MACHINES.split()


def unit_in_name(cell: str) -> Heading | None:
    """The unit that ends a row's name, as in `Sign (ms)`."""
    bracketed = re.search(r"[(\[]([^()\[\]]+)[)\]]$", cell)
    return unit_cell(bracketed[1]) if bracketed else None


def _is_incidental(heading: Heading) -> bool:
    words = set(heading.name.split())
    return bool(heading.unit or words & set(_INCIDENTAL.split())) and not words & {"mode", "type", "profile"}


def _figure(position: int, heading: Heading) -> Figure | None:
    words = heading.name.replace("run time", "runtime").split()
    if heading.unit == CYCLES:
        words = [word for word in words if word not in ("cpu", "clock")]
    statistics = {_STATISTICS[word] for word in words if word in _STATISTICS}
    rest = " ".join(word for word in words if word not in _STATISTICS and word not in _FILLERS)
    is_unsure_rate = not heading.unit and {"throughput", "rate", "speed", "per"} & set(words)
    if len(statistics) > 1 or is_unsure_rate:
        return None
    said = identify(rest)
    alternatives = [identify(word).operation for word in rest.split()]
    if len(alternatives) == 2 and set(alternatives) in _SHARED:
        said = Identity(operation="/".join(alternatives))
    elif rest in _ROUND_TRIPS:
        said = Identity(operation=ROUND_TRIP)
    elif operation_name(rest) in OPERATIONS and not said.operation:
        said = Identity(operation=operation_name(rest))
    elif rest and (said.unknown or said.has_fillers or not (said.algorithm or said.operation)):
        return None
    if not (rest or heading.unit or statistics or _TIME_WORDS & set(words)):
        return None
    return Figure(position, heading, "".join(statistics), said)


def _usable(figures: list[Figure], labels: dict[str, int]) -> list[Figure]:
    """Leave out columns that others show to be something else, such as a total or a signature's size."""
    if "algorithm" not in labels and (
        trips := [each for each in figures if each.said.operation == ROUND_TRIP]
    ):
        return trips
    figures = [each for each in figures if each.said.operation != ROUND_TRIP]
    if not any(not each.said.is_weak and not each.heading.unit and each.said.operation for each in figures):
        figures = [each for each in figures if each.heading.unit or not each.said.is_weak]
    firm = {each.said.operation for each in figures if not each.said.is_weak}
    figures = [each for each in figures if not (each.said.is_weak and each.said.operation in firm)]
    named = [each for each in figures if each.said.operation or each.said.algorithm]
    unnamed = [each for each in figures if each not in named]
    if "operation" in labels and any(each.statistic in (RAW, MEAN, MEDIAN) for each in unnamed):
        return unnamed
    return named or unnamed


def _unexplained(header: Header, below: Header) -> list[Figure]:
    """Columns that hold times under any heading, such as a library's name. Only `--row` takes most."""
    figures = []
    for at, (each, cell) in enumerate(zip(header.headings, below.headings, strict=False)):
        if each.unit or re.fullmatch(f"(?:{_NUMBER}){_UNIT}", cell.written):
            doubt = (
                "" if each.name in _RESULTS else "the column's heading may mean other than one call's time"
            )
            figures.append(Figure(at, each, MEAN, Identity(doubt=doubt, unknown=(each.written,))))
    return figures


def layout_of(header: Header, below: Header | None = None) -> Layout | None:
    """None unless the header has a column of times. With the row `below` it, its cells may tell which."""
    if any(re.fullmatch(f"(?:{_NUMBER})(?:{_UNIT}|\\S)?", each.written) for each in header.headings[1:]):
        return None  # a row of results
    labels = roles(header)
    unlabelled = [(at, each) for at, each in enumerate(header.headings) if at not in labels.values()]
    candidates = [figure for at, each in unlabelled if (figure := _figure(at, each))]
    if below and labels.keys() & {"operation", "name"}:
        candidates = _unexplained(header, below)
    figures = _usable(candidates, labels)
    if not any(figure.statistic in (RAW, MEAN, MEDIAN) for figure in figures):
        return None
    if "operation" in labels and all(figure.said.operation for figure in figures):
        unlabelled.append((labels["operation"], header.headings[labels.pop("operation")]))
    timed = {figure.position for figure in candidates}
    others = [at for at, each in unlabelled if at not in timed and not _is_incidental(each)]
    return Layout(header, labels, figures, others)
