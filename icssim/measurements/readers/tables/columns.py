"""What each column of a table is. Headings whose every word is understood go before all others."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from icssim.base.algorithms import operation_name
from icssim.base.cells import parts_of
from icssim.base.headings import CYCLES, Header, Heading, unit_cell, unit_of_cell
from icssim.measurements.findings import ROUND_TRIP
from icssim.measurements.names import Identity, identify
from icssim.measurements.readers.tables import titles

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
_NAMING = {"algorithm", "operation", "name"}
STATISTICS = {
    **dict.fromkeys(("mean", "avg", "average"), MEAN),
    **dict.fromkeys(("median", "p50"), MEDIAN),
    **dict.fromkeys(("sd", "std", "stdev", "stddev", "popstdev", "dev", "deviation", "standard"), "sd"),
    **dict.fromkeys(("min", "minimum"), "min"),
    **dict.fromkeys(("max", "maximum"), "max"),
}
_TIME_WORDS = {"time", "times", "duration", "dur", "elapsed", "runtime", "execution", "exec", "latency"}
_FILLERS = {*_TIME_WORDS, "real", "wall", "per", "of", "throughput", "rate", "speed", "measured", "observed"}
_RESULTS = {"performance", "result", "value", "typical"}
_BYTES = re.compile(r"(?<!\d )\b(?:[kmg]i?)?(?:b|bytes?|bits?)\b")
_UNSURE = "the column's heading may mean other than one call's time, or one of several libraries or boards"
_ROUND_TRIPS = ("rtt", "round trip", "round trips", "roundtrip", "ping")
# A heading with one of these counts the rows or describes a result, so its column tells no conditions apart.
_INCIDENTAL = """iteration iter run trial rep repeat repetition round sample index idx id i no nr number seq
    timestamp date datetime start end remark remarks note notes comment comments energy power temperature temp
    memory mem ram rss heap stack percent error cv p90 p95 p99 signature sig pk sk ct ss public private secret
    ciphertext attempts rejections seed alloc allocs allocated allocations gen0 gen1 gen2 flash rom code usage
    current ma ua mw mj uj celsius rssi ratio rank speedup"""
_SETTINGS = "message msg payload data input threads batch clock frequency freq mhz size"
_MACHINES = "device board platform machine host cpu processor mcu chip target hardware soc system phone"


class Figure(NamedTuple):
    """A column of times or rates."""

    position: int
    heading: Heading
    statistic: str
    said: Identity
    qualifier: str | None = None
    """None for a plain heading of times. Else its unknown words, such as a board's name."""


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
        return named or bool(self.labels.keys() & _NAMING)

    def in_unit(self, unit: Heading) -> "Layout":
        """The layout with this unit in the heading of each column of times."""
        headings = list(self.header.headings)
        for at in (figure.position for figure in self.figures):
            headings[at] = unit._replace(written=headings[at].written, name=headings[at].name)
        figures = [figure._replace(heading=headings[figure.position]) for figure in self.figures]
        return self._replace(header=self.header._replace(headings=headings), figures=figures)


def roles(header: Header) -> dict[str, int]:
    """Each role's first column."""
    numbered = reversed(list(enumerate(header.headings)))
    return {_ROLE_OF[each.name]: at for at, each in numbered if each.name in _ROLE_OF and not each.unit}


def is_setting(heading: Heading) -> bool:
    """Whether a column of numbers is plainly something that the experimenter chose."""
    return bool(set(heading.name.split()) & set(_SETTINGS.split()))


def is_machine(heading: Heading) -> bool:
    """Whether a column says where a row was measured, which parts even different operations."""
    words = set(heading.name.split()) - {"name", "model", "per"}
    return bool(words) and words <= set(_MACHINES.split())


def unit_in_name(cell: str) -> Heading | None:
    """The unit that ends a row's name, as in `Sign (ms)`."""
    bracketed = re.search(r"[(\[]([^()\[\]]+)[)\]]$", cell)
    return unit_cell(bracketed[1]) if bracketed else None


def _is_incidental(heading: Heading) -> bool:
    words = set(heading.name.split())
    return bool(heading.unit or words & set(_INCIDENTAL.split())) and not words & {"mode", "type", "profile"}


def _figure(position: int, heading: Heading, has_units: bool) -> Figure | None:
    """`has_units` says that the cells below are times, whatever the heading is."""
    words = heading.name.replace("run time", "runtime").split()
    if heading.unit == CYCLES:
        words = [word for word in words if word not in ("cpu", "clock")]
    statistics = {STATISTICS[word] for word in words if word in STATISTICS}
    rest = " ".join(word for word in words if word not in STATISTICS and word not in _FILLERS)
    if len(statistics) > 1 or _BYTES.search(rest):
        return None
    said, statistic = identify(rest), "".join(statistics)
    if rest in _ROUND_TRIPS:
        said = Identity(operation=ROUND_TRIP)
    elif operation_name(rest) in OPERATIONS and not said.operation:
        said = Identity(operation=operation_name(rest))
    is_unsure_rate = not heading.unit and {"throughput", "rate", "speed", "per"} & set(words)
    is_named = (said.algorithm or said.operation) and not (said.unknown or said.has_fillers)
    is_time = not rest and (heading.unit or statistics or _TIME_WORDS & set(words))
    if (is_named or is_time) and not is_unsure_rate:
        return Figure(position, heading, statistic, said)
    if not (heading.unit or has_units):
        return None
    if said.doubt or titles.is_no_single_time(heading.name):
        said = Identity(doubt=_UNSURE, unknown=(heading.name,))
    qualifier = " ".join(word for word in said.unknown if word not in _RESULTS)
    return Figure(position, heading, statistic, said._replace(unknown=(), has_fillers=False), qualifier)


def _with_qualified(figures: list[Figure]) -> list[Figure]:
    """A heading such as `Time (RP2350)` stands in for a plain one. With a rival, it needs `--row`."""
    plain = [each for each in figures if each.qualifier is None]
    if any(each.statistic in (RAW, MEAN) for each in plain):
        return plain
    qualified = [each for each in figures if each.qualifier is not None]
    trusted = [each for each in qualified if not each.said.doubt]
    if len({each.qualifier for each in trusted}) > 1:
        trusted = []
    if any(each.statistic == MEDIAN for each in plain):
        return plain + [each for each in trusted if each.statistic == MEAN]
    doubted = [
        each._replace(said=Identity(doubt=_UNSURE, unknown=(each.qualifier or "", *each.said[:2])))
        for each in qualified
        if each not in trusted
    ]
    return plain + trusted + doubted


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
    return [each for each in figures if each in named or each.said.doubt] if named else unnamed


def _is_result(cell: Heading) -> bool:
    parts = parts_of(cell.written)
    return bool(unit_of_cell(cell.written) or (parts and len(parts.unit) <= 1))


def layout_of(header: Header, below: Sequence[Header] = ()) -> Layout | None:
    """None unless the header has a column of times. The first rows `below` it may tell which."""
    if any(map(_is_result, header.headings[1:])):
        return None
    labels = roles(header)
    unlabelled = [(at, each) for at, each in enumerate(header.headings) if at not in labels.values()]
    timed = {at for row in below for at, cell in enumerate(row.headings) if unit_of_cell(cell.written)}
    candidates = [figure for at, each in unlabelled if (figure := _figure(at, each, at in timed))]
    starts_with_names = any(any(identify(row.headings[0].written)[:3]) for row in below)
    says_what = starts_with_names or labels.keys() & _NAMING or any(map(is_machine, header.headings))
    next_cells = [cell for row in below for cell in row.headings[1:] if cell.name not in ("", "n per a")]
    # Only right above named results is a line with unknown words a header, and not a title.
    if not (says_what and any(map(_is_result, next_cells[: len(header.headings) - 1]))):
        candidates = [figure for figure in candidates if figure.qualifier is None]
    figures = _usable(_with_qualified(candidates), labels)
    if not any(figure.statistic in (RAW, MEAN, MEDIAN) for figure in figures):
        return None
    if "operation" in labels and all(figure.said.operation for figure in figures):
        unlabelled.append((labels["operation"], header.headings[labels.pop("operation")]))
    timed = {figure.position for figure in candidates}
    others = [at for at, each in unlabelled if at not in timed and not _is_incidental(each)]
    if starts_with_names and 0 not in [*others, *labels.values(), *(figure.position for figure in figures)]:
        others.insert(0, 0)
    return Layout(header, labels, figures, others)
