import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import pytest
from helpers import channel, device

import icssim
from icssim.studies.sweep import point, workers

SPACE = {"schedule": "report", "users": "2..3", "prolongations": "1,4", "replications": 200}
FLAGS = [word for key, value in SPACE.items() for word in (f"--{key}", str(value))]


@pytest.fixture
def computed(monkeypatch):
    """The scenarios that are really simulated."""
    seen = []

    def spy(groups, options):
        seen.extend(scenario for rivals in groups for scenario in rivals)
        return point.compute_all(groups, options)

    monkeypatch.setattr(workers, "compute_all", spy)
    return seen


def interrupt_after(count):
    def progress(done, _):
        if done >= count:
            raise KeyboardInterrupt

    return progress


def test_the_csv_is_tidy_and_each_row_is_that_run(cli):
    assert cli("sweep", *FLAGS, "--channel", "bluetooth-2009,ble-1m", "-o", "s.csv").code == 0
    table = pd.read_csv("s.csv", converters={"mean_ms": float, "p95_ms": float})
    assert (
        ",".join(table.columns[:10])
        == "schedule,users,prolongations,algorithm,channel,signatures,verifications,messages,bytes,mean_ms"
    )
    assert (len(table), table.columns[-1], table["error"].isna().all()) == (32, "error", True)
    for row in table.sample(4, random_state=1).to_dict("records"):
        result = icssim.run(
            **{key: row[key] for key in ("schedule", "users", "prolongations", "channel", "replications")}
        )
        assert [row["mean_ms"], row["p95_ms"], row["bytes"]] == [
            result.time_ms["mean"],
            result.time_ms["p95"],
            result.counts["bytes"],
        ]


def test_related_columns_stand_together():
    table = icssim.sweep(schedule="all", baseline="parallelized", deadline="20s", replications=10)
    header = ",".join(table.columns)
    assert (
        ",deadline_limit_ms,deadline_quantile,deadline_quantile_ms,deadline_quantile_ci95_low_ms,"
        "deadline_quantile_ci95_high_ms,deadline_low_ms,deadline_high_ms,deadline_probability,verdict,baseline,"
        "baseline_signature_ratio,baseline_ratio,diff_ms,diff_ci95_low_ms,diff_ci95_high_ms,"
    ) in header
    assert header.endswith(",fingerprint,error")
    assert list(icssim.sweep(replications=10).columns) == list(table.columns)


def test_the_printed_table_names_its_baseline(cli):
    printed = cli("sweep", "--schedule", "all", "--baseline", "semi-sequential", "--replications", "10").out
    assert "against semi-sequential" in " ".join(printed.split())


def test_a_file_flags_and_python_say_the_same(cli):
    Path("s.yaml").write_text(
        "schedule: report\nusers: 2..3\nprolongations: [1, 4]\nalgorithm: RSA1024\n"
        "device: [nokia-e50, nokia-6300]\n"
        "rtt: 100ms..300ms:200ms\nloss: 0%, 10%\ntimeout: 1 s\n"
    )
    cli("sweep", "s.yaml", "-o", "file.csv")
    flags = ("--device", "nokia-e50,nokia-6300", "--rtt", "0.1s,0.3s", "--loss", "0,0.1", "--timeout", "1s")
    cli("sweep", *FLAGS[:6], *flags, "-o", "flags.csv")
    lists = {
        "users": range(2, 4),
        "prolongations": [1, 4],
        "device": ["nokia-e50", "nokia-6300"],
        "rtt": [100, 300],
    }
    icssim.sweep(schedule="report", **lists, loss=[0, 0.1], timeout=1000, output="python.csv")
    file, *others = (
        pd.read_csv(f"{name}.csv").drop(columns=["notes", "note_codes", "fingerprint"])
        for name in ("file", "flags", "python")
    )
    assert len(file) == 128
    assert all(file.equals(other) for other in others)


def test_a_point_that_cannot_run_gets_its_reason(cli):
    run = cli(
        "sweep",
        "--device",
        "nokia-6300,nokia-e50",
        "--algorithm",
        "ecdsa-192",
        "--users",
        "1..2",
        "-o",
        "s.csv",
    )
    table = pd.read_csv("s.csv").fillna({"error": ""})
    assert (run.code, list(table["mean_ms"].notna())) == (0, [False, False, False, True])
    assert "cannot run ecdsa-192" in table["error"][2]
    assert "warning: 2 of 4 points" in run.err


def test_the_paired_difference_is_tighter_than_the_unpaired():
    keys = {
        "users": 2,
        "device": device({"mean": 300, "sd": 200}, 10),
        "channel": channel({"mean": 50, "sd": 5}),
    }
    row = icssim.sweep(**keys, schedule="piggybacked-parallelized", baseline="parallelized").iloc[0]
    assert row["diff_ci95_low_ms"] < 10 * (50 + 10) < row["diff_ci95_high_ms"]
    assert (
        row["diff_ci95_high_ms"] - row["diff_ci95_low_ms"]
        < (row["mean_ci95_high_ms"] - row["mean_ci95_low_ms"]) / 10
    )
    assert row["baseline_ratio"] == pytest.approx(row["mean_ms"] / (row["mean_ms"] - row["diff_ms"]))


def test_precision_adds_replications_up_to_the_cap(monkeypatch):
    row = icssim.sweep(prolongations=1, replications=100, precision="0.2%").iloc[0]
    assert row["replications"] > 1000
    for figure in ("mean", "p95"):
        assert row[f"{figure}_ci95_high_ms"] - row[f"{figure}_ci95_low_ms"] <= 2 * 0.002 * row[f"{figure}_ms"]
    monkeypatch.setattr(point, "MOST_REPLICATIONS_FOR_PRECISION", 500)
    capped = icssim.sweep(prolongations=1, replications=100, precision="0.2%").iloc[0]
    assert capped["replications"] == 500
    assert "precision was not reached" in capped["notes"]


def test_one_worker_two_and_dask_write_the_same_file(tmp_path):
    from distributed import LocalCluster

    profile = tmp_path / "phone.yaml"
    keys = SPACE | {"device": profile, "baseline": "parallelized"}

    def sweep(name, **workers):
        profile.write_text("states: {idle: {rsa-1024: {create: {samples: [300, 350, 900]}, verify: 20}}}")
        # The file is gone before any point is computed, so no worker can have read it.
        icssim.sweep(
            **keys, **workers, output=tmp_path / name, progress=lambda *_: profile.unlink(missing_ok=True)
        )
        return (tmp_path / name).read_bytes()

    alone = sweep("one.csv")
    assert sweep("two.csv", jobs=2) == alone
    quiet = {"dashboard_address": None, "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"}}
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet) as cluster:
        assert sweep("dask.csv", scheduler=cluster.scheduler_address) == alone


def test_resuming_computes_only_the_rest(tmp_path, computed):
    whole, broken = tmp_path / "whole.csv", tmp_path / "broken.csv"
    icssim.sweep(**SPACE, output=whole)
    with pytest.raises(KeyboardInterrupt):
        icssim.sweep(**SPACE, output=broken, progress=interrupt_after(6))
    journal = tmp_path / "broken.csv.partial"
    journal.write_bytes(journal.read_bytes()[:-40])  # as a kill in the middle of a line leaves it
    computed.clear()
    icssim.sweep(**SPACE, output=broken)
    assert len(computed) == 16 - 4  # the four rivals of the cut line are ranked together again
    assert broken.read_bytes() == whole.read_bytes()
    assert not journal.exists()
    icssim.sweep(**SPACE | {"users": "2..4"}, output=broken)
    assert len(computed) == 16 - 4 + 8


@pytest.mark.parametrize("change", ["seed", "profile", "version"])
def test_old_rows_are_never_mixed_in(tmp_path, computed, monkeypatch, change):
    profile, output = tmp_path / "phone.yaml", tmp_path / "s.csv"
    profile.write_text("states: {idle: {rsa-1024: {create: 300, verify: 20}}}")
    keys = SPACE | {"device": profile, "output": output}
    icssim.sweep(**keys)
    before = output.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        icssim.sweep(**keys, force=True, progress=interrupt_after(6))
    if change == "profile":
        profile.write_text(profile.read_text().replace("300", "301"))
    elif change == "version":
        monkeypatch.setattr(point, "__version__", "9")
        monkeypatch.setattr(point.Options.__new__, "__defaults__", (None, None, "9"))
    else:
        keys["seed"] = 1
    with pytest.raises(icssim.InputError, match="--force"):
        icssim.sweep(**keys)
    assert output.read_bytes() == before
    computed.clear()
    icssim.sweep(**keys, force=True)
    assert len(computed) == 16


@pytest.mark.parametrize("content", [b"my,notes\n1,2\n", b"\xff\xfe\x00binary"])
def test_an_unrelated_file_needs_force(cli, content):
    Path("s.csv").write_bytes(content)
    assert (cli("sweep", "-o", "s.csv").code, Path("s.csv").read_bytes()) == (2, content)
    assert cli("sweep", "-o", "s.csv", "--force").code == 0


def test_an_edited_figure_is_not_reused(cli):
    cli("sweep", "-o", "s.csv")
    Path("s.csv").write_text(Path("s.csv").read_text().replace(",30,60,30,", ",30,60,31,"))
    assert "edited" in cli("sweep", "-o", "s.csv").err


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    limit = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < limit
        time.sleep(0.02)


@pytest.mark.skipif(
    not Path(f"/proc/self/task/{os.getpid()}/children").exists(), reason="needs Linux's list of children"
)
@pytest.mark.parametrize("blow", ["ctrl-c", "kill", "lost worker"])
def test_a_stopped_sweep_leaves_no_process_and_resumes(tmp_path, blow):
    keys = {"users": 3, "seed": "1..60", "replications": 100_000}
    flags = [word for key, value in keys.items() for word in (f"--{key}", str(value))]
    journal = tmp_path / "s.csv.partial"
    command = [sys.executable, "-m", "icssim", "sweep", *flags, "--jobs", "2", "-o", "s.csv"]
    with subprocess.Popen(
        command,
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as process:
        wait_until(lambda: journal.exists() and journal.read_text().count("\n") > 3)
        children = children_of(process.pid)
        family = children + [each for child in children for each in children_of(child)]
        victim = family[-1] if blow == "lost worker" else process.pid
        os.kill(victim, signal.SIGINT if blow == "ctrl-c" else signal.SIGKILL)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode != 0
    wait_until(lambda: not any(map(is_running, family)))
    starts = []
    icssim.sweep(**keys, output=tmp_path / "s.csv", progress=lambda done, _: starts.append(done))
    icssim.sweep(**keys, output=tmp_path / "whole.csv")
    assert starts[0] >= 3
    assert (tmp_path / "s.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()


def test_the_map_colours_each_cell_with_its_winner():
    table = icssim.sweep(schedule="report", users=[2, 5], rtt=[0, 5000], device="generic-2009")
    figure = icssim.plot_sweep(table)
    legend = figure.legends[0]
    names = {
        patch.get_facecolor(): text.get_text()
        for patch, text in zip(legend.get_patches(), legend.get_texts(), strict=True)
    }
    drawn = [names[cell.get_facecolor()] for cell in figure.axes[0].patches]
    assert drawn == ["semi-sequential", "parallelized", "semi-sequential", "piggybacked-semi-sequential"]


def test_curves_show_the_means_and_their_intervals():
    table = icssim.sweep(prolongations="1..4")
    (axes,) = icssim.plot_sweep(table).axes
    assert list(axes.lines[0].get_ydata()) == pytest.approx(list(table["mean_ms"] / 1000))
    assert (axes.get_xlabel(), axes.get_ylabel(), len(axes.collections)) == (
        "prolongations",
        "mean time (s)",
        1,
    )


def test_failed_runs_leave_no_gap_in_the_curves_and_the_notes_are_shown(cli):
    keys = {"device": "cortex-m4", "channel": "ble-1m", "loss": "0%,20%", "timeout": "50ms", "retries": 2}
    table = icssim.sweep(**keys)
    (axes,) = icssim.plot_sweep(table).axes
    assert table["mean_ms"].isna().tolist() == [False, True]
    assert list(axes.lines[0].get_ydata()) == pytest.approx(list(table["mean_if_completed_ms"] / 1000))
    assert axes.get_ylabel() == "mean time of finished runs (s)"
    assert (
        "needs power.radio, power.idle of cortex-m4"
        in cli("sweep", "--notes", *(f"--{key}={value}" for key, value in keys.items())).out
    )


def test_signatures_against_the_baseline_follow_eq_3():
    table = icssim.sweep(
        schedule="semi-sequential", baseline="parallelized", prolongations=[1, 4], replications=1
    )
    assert list(table["baseline_signature_ratio"]) == [1, 0.75]
