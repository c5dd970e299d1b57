"""Python as a notebook's user meets it."""

import copy
import inspect
import json
import pydoc
import re

import pytest

import icssim
from icssim.scenario.keys import KEYS

QUICK = {"prolongations": 1, "replications": 10}
DEVICE = {"states": {"idle": {"rsa-1024": {"create": "7 ms", "verify": "1 ms"}}}}
CHANNEL = {"rtt": "5 ms"}
PAIR_MS = 7 + 5 + 1  # both sign, exchange and verify at the same time


@pytest.mark.parametrize("name", ["run", "compare", "sweep", "plan", "break_even"])
def test_help_and_the_signature_show_every_key_with_its_type(name):
    study = getattr(icssim, name)
    parameters, text = inspect.signature(study).parameters, pydoc.render_doc(study)
    assert all(key in parameters and declared.help in text for key, declared in KEYS.items())
    assert [parameters[key].annotation for key in ("users", "deadline", "closing")] == [
        int,
        float | str,
        bool,
    ]
    assert "channel : str | dict" in text


@pytest.fixture
def runs(tmp_path):
    (tmp_path / "pair.yaml").write_text(
        "schedule: parallelized\nusers: 2\nprolongations: 1\nalgorithm: rsa-1024"
    )
    (tmp_path / "runs.csv").write_text("scenario,time_ms\npair.yaml,21\npair.yaml,21\n")
    return tmp_path / "runs.csv"


def test_every_field_of_the_json_is_an_attribute(runs, tmp_path):
    (tmp_path / "times.csv").write_text("algorithm,operation,time_ms\nrsa-1024,create,7\nrsa-1024,verify,1\n")
    results = [
        icssim.run(**QUICK),
        icssim.plan(deadline="1 min", schedule="star", order="round-robin", **QUICK),
        icssim.break_even(vary="rtt=1ms..1s", deadline="100 ms", device=DEVICE, **QUICK),
        icssim.calibrate(runs, fit="speed", device=DEVICE, channel=CHANNEL),
        icssim.import_profile(tmp_path / "times.csv"),
    ]
    for result in results:
        own = {*dir(type(result)), *vars(result)}
        for name, value in result.to_dict().items():
            assert name in dir(result)
            assert name in own or getattr(copy.copy(result), name) == value
        with pytest.raises(AttributeError, match="no attribute 'nothing'"):
            _ = result.nothing
    assert results[0].per_user.shape[0] == len(results[0].scenario["devices"])
    assert icssim.run(device=results[-1], channel=CHANNEL, users=2, **QUICK).time_ms["mean"] == PAIR_MS


@pytest.mark.parametrize(
    "keys",
    [
        {"device": DEVICE, "channel": CHANNEL, "users": 2},
        {"devices": DEVICE, "channel": CHANNEL, "users": 2},
        {"devices": [DEVICE, DEVICE], "channel": CHANNEL},
        {"devices": {"buyer": DEVICE, "seller": DEVICE}, "links": [{"between": [1, 2], "channel": CHANNEL}]},
    ],
)
def test_a_dict_goes_where_a_name_does_in_a_call_and_in_a_file(keys, tmp_path):
    before, file = copy.deepcopy(keys), tmp_path / "scenario.yaml"
    file.write_text(json.dumps({"schedule": "parallelized", "algorithm": "rsa-1024", **keys, **QUICK}))
    result = icssim.run(**keys, **QUICK)
    assert result.time_ms["mean"] == icssim.run(file).time_ms["mean"] == PAIR_MS
    assert keys == before
    icssim.report(result, tmp_path / "report.html")
    assert "<pre>icssim.run(" in (tmp_path / "report.html").read_text()


def test_a_sweep_tells_dicts_apart_and_resumes_them(tmp_path):
    slower = {"states": {"idle": {"rsa-1024": {"create": "9 ms", "verify": "1 ms"}}}}
    keys = {"device": [DEVICE, slower], "channel": [CHANNEL, {"name": "far", "rtt": 50}], "users": 2, **QUICK}
    table, done = icssim.sweep(output=tmp_path / "s.csv", **keys), []
    assert list(table["mean_ms"]) == [13, 58, 15, 60]
    assert (table["device"].nunique(), list(table["channel"][:2])) == (2, ["rtt 5 ms", "far"])
    icssim.sweep(output=tmp_path / "s.csv", progress=lambda count, _: done.append(count), **keys)
    assert done == [4]


def test_a_fit_starts_from_dicts(runs, tmp_path):
    fit = icssim.calibrate(runs, tmp_path / "fit.yaml", fit="speed", device=DEVICE, channel=CHANNEL)
    assert fit.parameters["speed"] == pytest.approx(0.5, rel=1e-3)


@pytest.mark.parametrize(
    ("channel", "message"),
    [({"rtt": "soon"}, "channel: rtt = 'soon'"), (DEVICE, "is a device"), ({"rrt": 5}, "unknown key")],
)
def test_a_bad_dict_is_refused_with_its_place(channel, message):
    with pytest.raises(icssim.InputError, match=message):
        icssim.run(channel=channel)


def test_a_report_sets_any_results_side_by_side(runs, tmp_path):
    keys = {"device": DEVICE, "channel": CHANNEL, **QUICK}
    results = {
        "<Two>": icssim.run(users=2, **keys),
        "More": icssim.sweep(users=[3, 4], **keys),
        "Fit": icssim.calibrate(runs, fit="speed", device=DEVICE, channel=CHANNEL),
    }
    icssim.report(results, tmp_path / "all.html", title="R&D")
    page = (tmp_path / "all.html").read_text()
    assert "<h1>R&amp;D</h1>" in page and "<Two>" not in page
    assert set(re.findall("<h3>(.*?)</h3>", page)) == {"&lt;Two&gt;", "More", "Fit"}
    assert page.count("<figure>") == 2
    differences = re.findall("<td.*?>(.*?)</td>", page.partition("What differs")[2].partition("</table>")[0])
    assert differences[:3] == ["users", "2", "3; 4"] and "algorithm" not in differences
    with pytest.raises(icssim.InputError, match="nothing to report"):
        icssim.report({}, tmp_path / "none.html")
