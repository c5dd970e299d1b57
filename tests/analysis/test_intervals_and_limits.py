"""Figures that would be wrong in silence: each is right, or says that it cannot be."""

import math

import numpy as np
import pytest
from helpers import RESTING, channel, device, linear
from scipy import stats

import icssim
from icssim import InputError
from icssim.analysis.rare_events import skewness
from icssim.analysis.statistics import Times
from icssim.profiles.catalogue import load_profile
from icssim.scenario import load_scenario
from icssim.studies.outcome import evaluate

ONE_EXCHANGE = {"schedule": "parallelized", "users": 2, "prolongations": 1}


def one_step(duration, times=1, **keys):
    steps = [{"at": 1, "do": "create", "times": times}]
    return icssim.run(steps=steps, users=2, device=device(duration), algorithm="rsa-1024", rtt=0, **keys)


def coverage(keys, true_mean):
    """The share of 400 samples of 1,000 whose interval holds the mean, and the share that are open."""
    outcome = evaluate(load_scenario(**keys, replications=400_000))
    samples = outcome.times.values.reshape(400, 1000)
    intervals = [
        Times(each, exact=False, skew=skewness(outcome.sources_of_spread, each.var())).mean_interval
        for each in samples
    ]
    low, high = np.transpose(intervals)
    return np.mean((low <= true_mean) & (true_mean <= high)), np.mean(np.isinf(high))


@pytest.mark.parametrize("loss", [0.0005, 0.001, 0.005, 0.01, 0.013, 0.02, 0.1])
def test_the_means_interval_holds_under_rare_loss(loss):
    keys = ONE_EXCHANGE | {"device": device(10, 30), "rtt": 20, "loss": loss, "timeout": "30 s"}
    holding, open_share = coverage(keys, 60 + 30_000 * loss / (1 - loss))
    assert holding >= 0.9
    assert open_share == (loss <= 0.01)


def test_the_means_interval_holds_with_a_rare_outlier_among_samples():
    steps = [{"at": 1, "do": "create"}]
    keys = {"steps": steps, "users": 2, "algorithm": "rsa-1024", "rtt": 0}
    assert coverage(keys | {"device": device({"samples": [10] * 999 + [10_000]})}, 19.99)[0] >= 0.9


def test_noise_off_the_critical_path_does_not_hide_rare_loss():
    steps = [{"at": 1, "do": "create"}, {"from": 1, "to": 2, "after": []}]
    noisy = device({"samples": [0, 90_000]})
    lossy = {"rtt": "200 s", "loss": "0.1%", "timeout": "100 s"}
    result = icssim.run(steps=steps, users=2, device=noisy, algorithm="rsa-1024", **lossy)
    assert result.time_ms["mean_ci95"][1] is None


def test_precision_does_not_stop_on_an_interval_that_it_cannot_trust():
    keys = ONE_EXCHANGE | {"device": "nrf52840", "algorithm": "ecdsa-256", "rtt": "20ms", "seed": 2}
    keys |= {"loss": "0.1%", "timeout": "30s"}
    first = icssim.run(**keys)
    assert (first.time_ms["sd"], first.time_ms["mean_ci95"][1]) == (pytest.approx(0, abs=1e-9), None)
    assert any("interval is open" in note for note in first.notes)
    row = icssim.sweep(**keys, precision="1%").iloc[0]
    assert row["mean_ci95_low_ms"] < 91.53 < row["mean_ci95_high_ms"]


def test_a_paired_difference_has_no_interval_that_it_cannot_trust():
    keys = {"users": 2, "prolongations": 1, "device": device({"mean": 5000, "sd": 2500}, 0), "rtt": 20}
    keys |= {"schedule": "semi-sequential", "baseline": "parallelized", "timeout": "5 s"}
    rare, common = icssim.sweep(**keys, loss=["0.1%", "20%"]).to_dict("records")
    assert math.isfinite(rare["mean_ci95_high_ms"])
    assert math.isnan(rare["diff_ci95_high_ms"])
    assert "The difference has no interval" in rare["notes"]
    assert common["diff_ci95_low_ms"] < common["diff_ms"] < common["diff_ci95_high_ms"]


def test_failures_too_rare_to_be_seen_are_noted():
    result = icssim.run(**ONE_EXCHANGE, rtt=20, loss="0.1%", timeout=50, retries=1)
    assert result.completed == 1
    assert any("uses up its retries in 0.0001% of runs" in note for note in result.notes)


@pytest.mark.parametrize("quantile", ["p99.9999", "p99.999", "p0.0001"])
def test_a_quantile_beyond_the_tables_is_refused_with_the_limit(quantile):
    with pytest.raises(InputError, match=r"choose p(99.99 or below|0.01 or above)"):
        one_step({"mean": 100, "sd": 100}, quantile=quantile, deadline="3.3 s", replications=10_000_000)


def test_the_finest_quantile_that_is_allowed_is_right():
    result = one_step({"mean": 100, "sd": 100}, quantile="p99.99", deadline="3.3 s", replications=2_000_000)
    true = stats.lognorm(math.sqrt(math.log(2)), scale=100 / math.sqrt(2)).ppf(0.9999)
    assert result.deadline["time_ms"] == pytest.approx(true, rel=0.04)
    assert any("the maximum" in note for note in result.notes)


def test_many_draws_from_a_heavy_tail_lower_the_limit():
    with pytest.raises(InputError, match="choose p99 or below"):
        one_step({"mean": 100, "sd": 1000}, times=300, quantile="p99.99", deadline="1 h")


def test_loss_alone_resolves_any_quantile():
    keys = {"device": device(0, 0), "rtt": 1, "loss": "0.1%", "timeout": 100, "deadline": 250}
    result = icssim.run(**ONE_EXCHANGE, **keys, quantile="p99.999", replications=1_000_000)
    assert result.deadline["time_ms"] == 101


@pytest.mark.parametrize(("apart", "overlapping"), [("10 s", 0), ("0 s", 1)])
def test_rests_are_not_an_overlap_of_radios(apart, overlapping):
    steps = [
        {"from": 1, "to": 3, "bytes": 2420},
        {"wait": apart, "after": []},
        {"from": 2, "to": 3, "bytes": 2420},
    ]
    result = icssim.run(steps=steps, users=3, device=device(), channel=channel(link=RESTING, shared=False))
    one = 10 * load_profile("lora-sf7").link.frame_ms(255)
    assert list(result.per_user["radio_ms"]) == pytest.approx([one, one, (2 - overlapping) * one])


def test_the_lowest_level_is_that_of_any_replication():
    assert icssim.sweep(loss="30%", timeout="1s", retries=1)["lowest_level"][0] == 0
    assert set(icssim.compare(loss="30%", timeout="1s", retries=1).table["lowest_level"]) == {0}


def test_the_lowest_level_under_an_abort_is_not_only_the_first_replications():
    keys = {"users": 2, "prolongations": 4, "device": device({"samples": [100, 100, 100, 900]}, 0), "rtt": 10}
    keys |= {"abort": "1@500ms", "replications": 60, "seed": 11}
    assert icssim.run(**keys).per_user["contract_level"].min() > 0
    assert icssim.sweep(**keys)["lowest_level"][0] == 0


def test_the_lowest_level_looks_at_every_replication_that_failed():
    """Nearly all failures come late. Each level is one exchange, which SimPy sees fail or not."""
    keys = {"users": 2, "prolongations": 300, "device": device(), "rtt": 1, "timeout": 5, "retries": 0}
    row = icssim.sweep(**keys, loss="0.5%", replications=12)
    assert row["completed"][0] < 0.5
    outcome = evaluate(load_scenario(**keys, loss="0.5%", replications=12))
    runs = outcome.simulator.executions(outcome.settings.seed, range(12))
    assert row["lowest_level"][0] == min(min(outcome.levels(each)) for each in runs) > 0


def test_steps_say_how_they_were_timed(cli):
    [heading] = [line for line in cli("run", "signed-request").out.splitlines() if "parties" in line]
    result = cli("run", "signed-request", "--json").json
    assert "no phases" in heading
    assert result["scenario"]["timing"] == "lockstep"
    assert any(note.startswith("Steps have no phases") for note in result["notes"])
    assert not any("phases" in note for note in icssim.run(replications=1).notes)


@pytest.mark.parametrize(
    ("pairs", "warns"),
    [
        ("{card: {reader: 5}}", True),
        ("{1: {2: 5}}", True),
        ("{Nokia-E50: {nrf52840: 5}}", True),
        ("{nokia-e50: {nrf52840: 5}}", False),
        ("{another-phone: {nrf52840: 5}}", False),
    ],
)
def test_pairs_that_name_parties_are_warned_of(cli, tmp_path, pairs, warns):
    (tmp_path / "mine.yaml").write_text(f"rtt: 100\npairs: {pairs}\n")
    (tmp_path / "tap.yaml").write_text(
        "devices: {card: nokia-e50, reader: nrf52840}\nchannel: ./mine.yaml\n"
        "steps: [{from: card, to: reader}]\n"
    )
    run = cli("run", "tap.yaml")
    assert run.code == 0
    assert ("go by the devices' names" in run.err) == warns


def test_the_directions_of_an_exchange_are_drawn_independently():
    on = linear({"samples": [0, 100]}, 0)
    times = icssim.run(**ONE_EXCHANGE, device=device(0, 0), channel=on, replications=8000).times_ms
    assert list(times.value_counts(normalize=True).sort_index()) == pytest.approx([0.25, 0.5, 0.25], abs=0.02)


def test_the_directions_of_an_exchange_are_lost_independently():
    on = linear(1, 0, loss="50%", timeout=10, retries=0)
    result = icssim.run(**ONE_EXCHANGE, device=device(0, 0), channel=on, replications=8000)
    assert result.completed == pytest.approx(0.25, abs=0.02)


def test_every_receiver_of_a_broadcast_pays_for_her_radio():
    phone = device(power={"radio": "2 W"})
    steps = [{"from": 1, "to": [2, 3], "bytes": 10}]
    result = icssim.run(steps=steps, users=4, device=phone, channel=linear(5, 1, broadcast=True))
    assert result.counts["messages"] == 1
    assert list(result.per_user["radio_mj"]) == [30, 30, 30, 0]


def test_work_for_the_level_that_all_reached_is_not_wasted():
    """Level 1 ends at 160 ms. Level 2 is created by 260 ms, and its exchange is cut off."""
    result = icssim.run(users=2, prolongations=3, device=device(100, 10), rtt=50, abort="2@280ms").to_dict()
    assert [user["contract_level"] for user in result["per_user"]] == [1, 1]
    wasted = [
        result["abort"][f"wasted_{key}"] for key in ("signatures", "verifications", "messages", "cpu_ms")
    ]
    assert wasted == [3, 0, 0, 300]


def test_exact_figures_per_user_are_the_means_of_single_replications():
    keys = {"users": 2, "prolongations": 1, "device": device({"mean": 100, "sd": 30}, 10)}
    keys |= {"channel": linear({"mean": 20, "sd": 5}, 0, loss="30%", timeout=50, retries=2)}
    exact = icssim.run(**keys).per_user[["cpu_ms", "radio_ms"]].to_numpy()
    handfuls = [icssim.run(**keys, replications=10, seed=seed).per_user for seed in range(60)]
    assert np.mean([each[["cpu_ms", "radio_ms"]] for each in handfuls], axis=0) == pytest.approx(
        exact, rel=0.05
    )


RARE_LOSS = ONE_EXCHANGE | {"device": device(10, 30), "rtt": 20, "loss": "0.1%", "timeout": "30 s", "seed": 2}


def test_an_improvement_of_rare_loss_has_an_interval_that_holds_it():
    """No message is lost in this sample. A tenth less loss saves a tenth of 30 ms."""
    rows = icssim.run(**RARE_LOSS).improvements().set_index("path")
    low, high = rows["saving_ci95"]["link.loss"]
    assert low < 3 < high


def test_break_even_curves_hold_the_mean_under_rare_loss():
    keys = RARE_LOSS | {"schedule": "parallelized,semi-sequential"}
    del keys["rtt"]
    curves = icssim.break_even(vary="rtt=20ms..30ms", **keys).curves
    first = curves[curves["name"] == "parallelized"].iloc[0]
    assert first["low_ms"] < 90.03 < first["high_ms"]
