"""What `--sensitivity` says to improve first."""

import pytest
from helpers import channel, device

import icssim
from icssim.profiles.path_units import quantity_named

STEPS = [
    {"at": "a", "do": "create"},
    {"from": "a", "to": "b", "bytes": 1000},
    {"at": "b", "do": "verify"},
]


def keys_for(link, create=200, **keys):
    devices = {"a": device(create, 1), "b": device(1, 30)}
    return {
        "algorithm": "rsa-1024",
        "devices": devices,
        "steps": STEPS,
        "channel": channel(link=link),
        **keys,
    }


def rows_of(keys):
    return icssim.run(**keys).improvements().set_index("path")


def test_operations_and_numbers_are_ranked_by_a_tenth_of_their_time():
    link = {"type": "linear", "per_byte": 0.05, "frame_bytes": 100, "per_frame": 7, "delay": 400}
    rows = rows_of(keys_for(link))
    assert list(rows["saving_ms"].round(9).items()) == [
        ("link.delay", 40),
        ("speed.a.create", 20),
        ("link.per_frame", 7),
        ("link.per_byte", 5),
        ("speed.b.verify", 3),
        ("link.frame_bytes", 0),  # 110 bytes a frame still need ten
    ]


@pytest.mark.parametrize("name", ["ble-phone", "internet", "lora-sf9", "nfc-106", "bluetooth-2009"])
def test_each_saving_is_what_set_gives_at_the_deadlines_quantile(name):
    keys = {"channel": name, "prolongations": 2, "deadline": "1 s", "quantile": "p90", "replications": 100}
    before = icssim.run(**keys)
    rows = before.improvements()
    assert set(rows["statistic"]) == {"p90"} and rows["path"].str.startswith("link.").any()
    for row in rows.itertuples():
        after = icssim.run(**keys, set={row.path: quantity_named(row.path).written(row.improved)})
        assert before.deadline["time_ms"] - after.deadline["time_ms"] == pytest.approx(
            row.saving_ms, abs=1e-6
        )


def test_a_number_moves_to_a_value_that_exists_and_the_better_way():
    link = {"type": "ble", "phy": 1, "packet_bytes": 244, "interval": 30, "packets_per_interval": 2}
    rows = rows_of(keys_for(link, replications=50))
    moved = rows["improved"].filter(like="link.").to_dict()
    assert moved == {
        "link.interval": 27.5,
        "link.packets_per_interval": 3,
        "link.phy": 2,
        "link.packet_bytes": 250,
    }
    cap = rows.loc["link.packets_per_interval"]
    assert cap["saving_per_10_percent_ms"] == pytest.approx(cap["saving_ms"] / 5) and cap["saving_ms"] > 20
    at_best = rows_of(keys_for(link | {"phy": 2, "interval": 7.5}, replications=50))
    assert not {"link.phy", "link.interval"} & set(at_best.index)


def test_the_interval_of_a_saving_covers_the_truth():
    keys = keys_for({"type": "linear", "per_byte": 0, "latency": 1}, create={"mean": 200, "sd": 80})
    intervals = [
        rows_of(keys | {"seed": seed, "replications": 200}).loc["speed.a.create", "saving_ci95"]
        for seed in range(20)
    ]
    assert sum(18 < low < 20 < high < 22 for low, high in intervals) >= 17


def test_an_endless_quantile_gives_way_to_the_mean_of_finished_runs():
    keys = keys_for(
        {"type": "linear", "per_byte": 0, "latency": 50}, loss=0.5, timeout=99, retries=0, deadline=500
    )
    rows = rows_of(keys)
    assert set(rows["statistic"]) == {"mean of finished runs"}
    assert rows.loc["link.latency", "saving_ms"] == pytest.approx(5)


def test_a_spare_party_of_a_quorum_saves_nothing_and_progress_covers_all_runs():
    steps = [{"at": name, "do": "create", "id": name, "after": []} for name in "abc"]
    steps += [{"at": "a", "do": "verify", "after": ["a", "b", "c"], "need": 2, "id": "done"}]
    devices = {"a": device(10, 5), "b": device({"min": 90, "mean": 100, "max": 120}), "c": device(500)}
    seen = []
    keys = {"algorithm": "rsa-1024", "devices": devices, "steps": steps, "finish": "done", "rtt": 1}
    result = icssim.run(
        **keys, timing="first-come", replications=20, progress=lambda *step: seen.append(step)
    )
    seen.clear()
    savings = result.improvements().set_index("path")["saving_ms"]
    assert savings["speed.b.create"] == pytest.approx(10, rel=0.05) and savings["speed.c.create"] == 0
    assert savings["link.rtt"] == 0 and seen[-1] == (len(savings), len(savings))
    assert seen == sorted(seen) and len({total for _, total in seen}) == 1


def test_equal_devices_in_lockstep_help_only_together():
    savings = rows_of({"device": device(360, 28), "rtt": 0, "schedule": "parallelized", "prolongations": 10})
    found = savings["saving_ms"].round(6)
    assert found[found != 0].to_dict() == {"speed.create": 10 * 36, "speed.verify": 10 * 2 * 2.8}


def test_the_command_gives_them_when_asked(cli):
    found = cli("run", "--rtt", "100ms", "--sensitivity", "--json").json
    assert found["improvements"][0]["path"] == "speed.3.create"
    assert cli("run", "--json").json["improvements"] is None
    assert "speed.3.create" in cli("run", "--sensitivity").out
