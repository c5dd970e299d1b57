"""The verdicts can fail: on a wrong value, a changed profile and a broken schedule."""

import math
from collections import Counter
from decimal import Decimal

import pytest
from pydantic import ValidationError

from icssim.papers.printed import Block, papers, printed_values
from icssim.papers.verdicts import judge, verdict
from icssim.profiles import catalogue
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.profiles.timing import Timing
from icssim.protocols.graph import JOIN, TRANSFER, Graph, Task

DEVICES = {
    "report": ("sony-ericsson-m600i", "nokia-e50", "nokia-5800xm", "nokia-6300", "generic-2009"),
    "tillich": ("nokia-6610", "nokia-6600", "ericsson-p900", "siemens-s55"),
    "castiglione": ("nokia-n95",),
    "limmer": ("nokia-6630",),
    "xuan": ("wtk-emulator",),
}
NOT_FROM_A_PAPER = ("precompute", "finish")


def printed_at(table, row, column, paper="report"):
    [found] = [p for p in printed_values(paper) if (p.block.table, p.row, p.column) == (table, row, column)]
    return found


@pytest.mark.parametrize(
    ("place", "readings", "status"),
    [
        (("Table IV", "RSA1024", "n=5"), [475.5], "match"),
        (("Table IV", "RSA1024", "n=5"), [475.51], "mismatch"),
        (("Table VII", "parallelized", "time n=2"), [6.04], "match"),
        (("Table VII", "parallelized", "time n=2"), [6.06], "mismatch"),
        (("Section III-E", "three phones", "increase"), [35.1], "match"),
        (("Section III-E", "three phones", "increase"), [34.9], "mismatch"),
        (("Table IV", "RSA1024", "n=4"), [446.4], "erratum"),
        (("Table IV", "RSA1024", "n=4"), [447], "mismatch"),
        (("Table IV", "RSA1024", "n=4"), [440], "mismatch"),
        (("Table V", "E50 to 6300", "min"), [559], "input"),
        (("Table V", "E50 to 6300", "min"), [559.1], "mismatch"),
        (("Table V", "E50 to 6300", "min"), [559, 560, 559], "mismatch"),
        (("Table V", "E50 to 6300", "min"), [559, math.nan], "mismatch"),
        (("Table V", "E50 to 6300", "min"), [math.inf], "mismatch"),
        (("Table V", "E50 to 6300", "min"), [], "mismatch"),
    ],
)
def test_verdict(place, readings, status):
    assert verdict(printed_at(*place), readings).status == status


def test_every_cell_has_a_place_of_its_own():
    places = Counter(
        (p.paper, p.block.table, p.row, p.column) for name in papers() for p in printed_values(name)
    )
    assert [place for place, count in places.items() if count > 1] == []


def test_a_value_read_back_from_a_profile_is_never_a_match():
    for name in papers():
        for printed in printed_values(name):
            if printed.block.method.startswith("profile") and printed.corrected is None:
                assert printed.block.input, printed.block.heading


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"rows": {"a": ["1"]}}, "for each column"),
        ({"errata": [{"reason": "r", "computed": {"a": [None, "2"]}}]}, "not printed"),
        ({"errata": [{"reason": "r", "computed": {"b": ["2", None]}}]}, "not printed"),
    ],
)
def test_a_ragged_data_file_is_refused(keys, message):
    block = {"table": "t", "title": "t", "compute": "f", "method": "m", "columns": ["x", "y"]}
    with pytest.raises(ValidationError, match=message):
        Block.model_validate(block | {"rows": {"a": ["1", None]}} | keys)


def test_limmers_cells_are_the_formulas_of_table_1():
    def levels(n):
        return math.ceil(math.log2(n))

    formulas = {
        "AKE1 setup": lambda n: (n * (n - 1) // 2 + 4 * n, n + 1),
        "AKE1 join": lambda n: (2 * n + 7, 3),
        "AKE1 leave": lambda n: (n + 2, 2),
        "TGDH setup": lambda n: (5 * levels(n) - 5, levels(n)),
        "TGDH join": lambda n: (5 * levels(n + 1) - 5, levels(n + 1)),
        "TGDH leave": lambda n: (5 * levels(n + 1) - 5, levels(n + 1)),
    }
    cells = [printed for printed in printed_values("limmer") if printed.block.table == "Table 1"]
    assert len(cells) == 74
    for printed in cells:
        quantity, size = printed.column.split(" n=")
        multiplications, messages = formulas[printed.row](int(size))
        seconds = multiplications * Decimal("2.9") + 2 * messages
        assert (
            printed.value
            == {"multiplications": multiplications, "messages": messages, "time": seconds}[quantity]
        )


@pytest.fixture
def replace_profile(monkeypatch):
    """Let an edited profile stand in for the bundled one of its name."""
    bundled = catalogue._load_bundled

    def replace(profile):
        monkeypatch.setattr(
            catalogue,
            "_load_bundled",
            lambda kind, name: profile if name == profile.name else bundled(kind, name),
        )

    return replace


def slower(device, entry, first=False):
    """The device with one time a tenth of a percent longer."""
    edited = device.model_copy(deep=True)
    times = edited.states[entry.state][entry.algorithm]
    figures = entry.timing.model_dump() | {"mean": entry.timing.mean * 1.001}
    power = {"power": f"{entry.timing.power} mW"} if entry.timing.power else {}
    (times.first if first else times.operations)[entry.operation] = Timing.model_validate(figures | power)
    return edited


def some_input_differs(paper):
    return any(
        judge(printed).status == "mismatch" for printed in printed_values(paper) if printed.block.input
    )


@pytest.mark.parametrize(("paper", "name"), [(paper, name) for paper in DEVICES for name in DEVICES[paper]])
def test_changing_any_one_time_of_a_device_is_a_mismatch(paper, name, replace_profile):
    device = catalogue.load(Device, name)
    replace_profile(device.model_copy(deep=True))
    assert not some_input_differs(paper)
    for first in (False, True):
        for entry in device.entries(first=first):
            if entry.operation not in NOT_FROM_A_PAPER:
                replace_profile(slower(device, entry, first))
                assert some_input_differs(paper), entry


@pytest.mark.parametrize("name", ["bluetooth-2009", *(f"bluetooth-2009-{size}kb" for size in (0, 1, 2, 4))])
def test_changing_any_one_round_trip_is_a_mismatch(name, replace_profile):
    channel = catalogue.load(Channel, name)
    for sender, repliers in channel.pairs.items():
        for replier, timing in repliers.items():
            changed = Timing.model_validate(timing.model_dump() | {"mean": timing.mean + 1})
            pairs = channel.pairs | {sender: repliers | {replier: changed}}
            replace_profile(channel.model_copy(update={"pairs": pairs}))
            assert some_input_differs("report"), (sender, replier)


def mismatches(finished):
    return {(c["table"], c["row"], c["column"]) for c in finished.json["cells"] if c["status"] == "mismatch"}


def test_a_changed_time_fails_the_command(cli, replace_profile):
    device = catalogue.load(Device, "nokia-6600")
    replace_profile(slower(device, device.entry("default", "rsa-1937", "verify")))
    finished = cli("reproduce", "--paper", "tillich", "--json")
    assert (finished.code, mismatches(finished)) == (1, {("Table 3", "Nokia 6600", "RSA average")})


def test_a_missing_time_is_a_mismatch_with_its_cause(cli, replace_profile):
    device = catalogue.load(Device, "nokia-6600").model_copy(deep=True)
    del device.states["default"]["rsa-1937"]
    replace_profile(device)
    finished = cli("reproduce", "--paper", "tillich")
    assert finished.code == 1
    assert "nokia-6600 has no times for 'rsa-1937'" in finished.out


def test_a_dropped_message_fails_the_command(cli, monkeypatch):
    add = Graph.add

    def add_all_but_the_first_message(graph, task):
        if task.kind == TRANSFER and not hasattr(graph, "dropped"):
            graph.dropped, task = True, Task(JOIN, after=task.after, phase=task.phase)
        return add(graph, task)

    monkeypatch.setattr(Graph, "add", add_all_but_the_first_message)
    finished = cli("reproduce", "--paper", "report", "--json")
    table_vii = {place for place in mismatches(finished) if place[0] == "Table VII"}
    assert finished.code == 1
    assert len(table_vii) == 4 * 4 * 2 + 6  # every count and time, and every count with closing
