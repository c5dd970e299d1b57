import shutil
import subprocess
from pathlib import Path

import pytest

import icssim

GROUP = {"device": "generic-2009", "users": 2, "prolongations": 10, "rtt": "80ms", "seed": 7}
FLAGS = " ".join(f"--{key} {value}" for key, value in GROUP.items())
# Ten times a creation of 360 ms, a verification of 28.8 ms and a round trip of 80 ms.
STUDIES = [
    ("run", icssim.run, {}, "mean time of 4.688 s"),
    ("run", icssim.compare, {"schedule": "parallelized,star"}, "| parallelized | 20 | 10 | 10 | 4.688 s |"),
    ("sweep", icssim.sweep, {"schedule": "parallelized,star"}, "| parallelized | 10 | 4.69 |"),
    (
        "plan",
        icssim.plan,
        {"deadline": "9s", "schedule": "parallelized", "timing": "lockstep"},
        "| 4.688 s |",
    ),
    ("search", icssim.search, {"effort": 5}, "| user | device | state |"),
    ("break-even", icssim.break_even, {"vary": "users=2..3", "deadline": "5s"}, "| 2 | 4.688 s |"),
]


def compile_latex(name):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    preamble = r"\documentclass{article}\usepackage{booktabs,graphicx}"
    Path("p.tex").write_text(rf"{preamble}\begin{{document}}\input{{{name}}}\end{{document}}")
    subprocess.run(["pdflatex", "-halt-on-error", "p.tex"], check=True, capture_output=True, timeout=60)


@pytest.mark.parametrize(("command", "study", "keys", "expected"), STUDIES)
def test_every_study_writes_a_table_that_stands_alone(cli, command, study, keys, expected):
    group = {key: value for key, value in GROUP.items() if key != "users" or "vary" not in keys} | keys
    flags = [word for key, value in group.items() for word in (f"--{key}", value)]
    assert cli(command, *flags, "--table", "t.md").code == 0
    written = Path("t.md").read_text(encoding="utf-8")
    for part in (expected, "on generic-2009", "10 prolongations", "seed 7", f"icssim {icssim.__version__}"):
        assert part in written
    result = study(**group)
    icssim.save_table(result, "t.md")  # which it may replace
    assert Path("t.md").read_text(encoding="utf-8") == written
    icssim.save_table(result, "t.tex")
    compile_latex("t")


def test_the_table_of_a_run_with_sensitivity_is_that_of_the_improvements(cli):
    cli("run", *FLAGS.split(), "--sensitivity", "--table", "t.md")
    written = Path("t.md").read_text(encoding="utf-8")
    assert "| 80 ms to 72 ms | 80 ms |" in written
    assert "--json" not in written


def test_a_calibration_writes_its_parameters(cli):
    for users in (2, 3, 4):
        Path(f"{users}.yaml").write_text(
            f"schedule: star\ndevice: generic-2009\nusers: {users}\nalgorithm: rsa-512\nprolongations: 1"
        )
    Path("runs.csv").write_text("scenario,time_ms\n2.yaml,500\n3.yaml,700\n4.yaml,1100\n")
    for _ in range(2):
        assert cli("calibrate", "runs.csv", "--table", "t.md").code == 0
    header, _, latency, *_, caption = Path("t.md").read_text(encoding="utf-8").splitlines()
    assert header == "| parameter | fitted | 95% interval |"
    assert latency.startswith("| link.latency |")
    assert caption == f"Fitted to 3 measured runs. Made with icssim {icssim.__version__}."


@pytest.mark.parametrize(("users", "environment"), [("2", "table"), ("2..12", "table*")])
def test_a_wide_table_spans_both_columns_and_may_be_replaced(cli, users, environment):
    for _ in range(2):
        assert (
            cli(
                "ratios", "nokia-6300", "--state", "online-powered", "--users", users, "--table", "t.tex"
            ).code
            == 0
        )
    assert Path("t.tex").read_text().endswith(f"\\end{{{environment}}}\n")
    compile_latex("t")
