"""A sweep loses no finished point, and no command finds a bad option or output only after its work."""

import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pandas as pd
import pytest
from helpers import device
from hypothesis import example, given, settings
from hypothesis import strategies as st

import icssim
from icssim.studies.sweep import workers

SAVED = Path(__file__).parents[1] / "saved" / "format-1"
QUICK = {"prolongations": 1, "replications": 5}


def interrupted(count, **keys):
    def progress(done, _):
        if done == count:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        icssim.sweep(**QUICK, **keys, progress=progress)


@pytest.mark.parametrize(
    "other", [{"users": "2..3"}, {"users": "2..6", "seed": 1}], ids=["narrower", "other"]
)
def test_another_sweep_does_not_delete_a_journal(tmp_path, other):
    output, journal = tmp_path / "s.csv", tmp_path / "s.csv.partial"
    interrupted(4, users="2..6", output=output)
    before = journal.read_bytes()
    with pytest.raises(icssim.InputError, match=r"finished points of an interrupted sweep.*--force"):
        icssim.sweep(**QUICK, **other, output=output)
    assert (journal.read_bytes(), output.exists()) == (before, False)
    icssim.sweep(**QUICK, **other, output=output, force=True)
    assert {path.name for path in tmp_path.iterdir()} == {"s.csv", ".s.csv.lock"}


@pytest.mark.parametrize("force", [False, True])
def test_a_second_sweep_to_the_same_file_is_refused(tmp_path, force):
    def second_sweep(*_):
        with pytest.raises(icssim.InputError, match="another sweep is writing it"):
            icssim.sweep(**QUICK, seed=1, output=tmp_path / "s.csv", force=force)

    icssim.sweep(**QUICK, users="2..3", output=tmp_path / "s.csv", progress=second_sweep)
    assert list(pd.read_csv(tmp_path / "s.csv")["users"]) == [2, 3]


@settings(max_examples=25)
@given(st.text("'=-\r\n\",| a\0\u2028", min_size=1, max_size=6).map(lambda text: text + "."))
@example("'tis so")
@example("'=1")
@example("one\rtwo")
@example("long " * 30_000)
def test_a_sweep_resumes_whatever_its_notes_say(tmp_path_factory, note):
    output = tmp_path_factory.mktemp("notes") / "s.csv"
    keys = QUICK | {"notes": [note], "users": "2..3", "closing": True, "output": output}
    first, starts = icssim.sweep(**keys), []
    again = icssim.sweep(**keys, progress=lambda done, _: starts.append(done))
    assert starts == [2]
    assert again.equals(first)
    assert len(pd.read_csv(output)) == 2


def test_a_sweep_of_an_older_release_is_kept_and_computed_again(cli):
    for kept in ("s-1.0.0.csv", "s-1.0.0-2.csv"):
        shutil.copy(SAVED / "sweep.csv", "s.csv")
        run = cli("sweep", SAVED / "sweep.yaml", "-o", "s.csv")
        assert run.code == 0
        assert f"warning: s.csv was computed by icssim 1.0.0; it is kept as {kept}" in run.err
        assert Path(kept).read_bytes() == (SAVED / "sweep.csv").read_bytes()
        assert set(pd.read_csv("s.csv")["version"]) == {icssim.__version__}
    assert "kept" not in cli("sweep", SAVED / "sweep.yaml", "-o", "s.csv").err


def test_an_edited_sweep_of_an_older_release_is_refused(cli):
    Path("s.csv").write_text((SAVED / "sweep.csv").read_text().replace(",292,", ",293,", 1))
    assert cli("sweep", SAVED / "sweep.yaml", "-o", "s.csv").code == 2
    assert {path.name for path in Path().iterdir()} == {"s.csv", ".s.csv.lock"}


def test_the_journal_of_an_older_release_is_kept_too(cli):
    from icssim.studies.sweep.saved import JOURNAL_HEADER, journal_line, read_table

    fingerprint, figures = next(iter(read_table(SAVED / "sweep.csv").points.items()))
    journal = JOURNAL_HEADER + journal_line(fingerprint, figures)
    Path("s.csv.partial").write_text(journal)
    assert cli("sweep", SAVED / "sweep.yaml", "-o", "s.csv").code == 0
    assert Path("s-1.0.0.csv.partial").read_text() == journal


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("sweep --plot s.png --plot-y enrgy_mj", "did you mean energy_mj"),
        ("sweep --plot s.png --plot-y diff_ms", "diff_ms needs a baseline"),
        ("sweep --plot s.png --plot-kind pie", "plot kind 'pie'"),
        ("sweep --plot s.png --plot-kind map --users 2..3", "a map needs"),
        ("sweep --plot s.png --users 2..7 --prolongations 1..6 --rtt 1,2,3,4,5 --seed 1..5", "25 panels"),
        ("sweep --plot file/s.png", "cannot be written"),
        ("sweep --plot s.png -o s.png", "is also another output"),
        ("sweep own.yaml -o own.yaml --force", "is also an input"),
        ("plan --deadline 30s --plot file/s.png", "cannot be written"),
        ("plan --deadline 30s --plot folder.png", "not a regular file"),
        ("run --plot file/s.png", "cannot be written"),
        ("calibrate runs.csv -o file/link.yaml", "cannot be written"),
        ("calibrate runs.csv -o own.yaml", "is also an input"),
        ("init folder.png", "cannot be written"),
        ("validate --plot file/s.png", "cannot be written"),
        ("reproduce -o file/results", "cannot be written"),
    ],
)
def test_options_and_outputs_are_checked_before_the_work(cli, monkeypatch, command, message):
    def work(*_, **__):
        raise AssertionError("the work has begun")

    monkeypatch.setattr("icssim.studies.outcome.Outcome.__init__", work)
    monkeypatch.setattr("icssim.realcrypto.validate._run_rounds", work)
    monkeypatch.setattr("icssim.papers.reproduction.judge", work)
    Path("file").touch()
    Path("folder.png").mkdir()
    Path("folder.png/schemas").touch()
    Path("own.yaml").write_text(
        "schedule: parallelized\nusers: 2\nprolongations: 1\nalgorithm: rsa-1024\ndevice: nokia-e50\nrtt: 1"
    )
    Path("runs.csv").write_text("scenario,time_ms\nown.yaml,900\n")
    run = cli(*command.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert len(list(Path().rglob("*"))) == 5


def test_a_figure_that_cannot_be_drawn_does_not_cost_the_table(cli):
    run = cli("sweep", "--users", "2..3", "--replications", 5, "--plot", "s.png", "--plot-y", "energy_mj")
    assert (run.code, "unknown at every point" in run.err) == (2, True)
    assert "messages" in run.out


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("command", ["run --json --replications 2", "--help"])
def test_a_full_disk_is_a_message_and_exit_2(command):
    with Path("/dev/full").open("w") as full:
        words = [sys.executable, "-m", "icssim", *command.split()]
        run = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2
    (line,) = run.stderr.splitlines()
    assert line.startswith("error: ")
    assert "No space left" in line


def test_a_script_without_a_main_guard_is_told_so(tmp_path):
    (tmp_path / "study.py").write_text(
        "import multiprocessing, icssim\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "icssim.sweep(users='2..3', jobs=2)\n"
    )
    run = subprocess.run([sys.executable, tmp_path / "study.py"], capture_output=True, text=True, timeout=100)
    assert 'if __name__ == "__main__"' in run.stderr.splitlines()[-1]


def test_windows_gets_no_more_workers_than_it_can_wait_for(monkeypatch):
    def pool(count, **_):
        raise StopIteration(count)

    monkeypatch.setattr(workers, "ProcessPoolExecutor", pool)
    monkeypatch.setattr(sys, "platform", "win32")
    with pytest.raises(RuntimeError) as stopped, workers._local(100):
        pass
    assert stopped.value.__cause__.value == 61


def test_letters_that_no_font_has_give_one_plain_warning(tmp_path):
    figure = icssim.run(device=device(name="手机\U00010300\U00013000"), **QUICK).plot()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        figure.savefig(tmp_path / "t.png")
    (warning,) = caught
    assert "the figure shows boxes for" in str(warning.message)


def test_a_plan_stops_at_the_limit_and_says_so():
    keys = {"users": 5, "device": device(1, 1), "rtt": 1, "replications": 20_000_000, "timing": "lockstep"}
    keys |= {"schedule": "parallelized", "order": "round-robin"}
    loose = icssim.plan(**keys, prolongations="1..500", deadline="1 h")
    most = loose.best["prolongations"]
    assert icssim.run(**keys, prolongations=most).completed == 1
    with pytest.raises(icssim.InputError, match="limit"):
        icssim.run(**keys, prolongations=most + 1)
    assert any(f"stops at {most} prolongations" in note for note in loose.notes)
    tight = icssim.plan(**keys, prolongations="1..500", deadline="1.5 s")
    assert tight.best["prolongations"] == 1500 // (1 + 4 + 10) < most
    assert not any("stops at" in note for note in tight.notes)


def test_each_ratio_has_its_base_and_the_indicator_its_time(cli):
    rows = icssim.ratios("nokia-e50", users=3, prolongations=10, state="online-powered").set_index(
        "algorithm"
    )
    for row in rows.itertuples():
        assert row.cost_indicator_ms == pytest.approx(row.cost_indicator * rows["create_ms"][row.outer_base])
    lines = cli("ratios", "nokia-e50", "--users", 3, "--prolongations", 10).out.splitlines()
    (ecdsa,), (rsa,) = (
        [line for line in lines if line.startswith(name)][:1] for name in ("ecdsa-192", "rsa-1024")
    )
    assert (ecdsa.count("ecdsa-192"), "rsa-512" in ecdsa, "rsa-512" in rsa) == (2, False, True)
    assert f"{rows['cost_indicator_ms']['ecdsa-192'] / 1000:.4g} s" in ecdsa
