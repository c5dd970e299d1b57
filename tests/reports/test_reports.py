"""One set of sections for the terminal, the notebook and the report; and tables for papers."""

import shlex
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pandas as pd
import pytest
from helpers import channel, device, linear

import icssim
from icssim.studies.sweep import point

QUICK = {"prolongations": 2, "replications": 20}
FLAGS = ["--prolongations", "2", "--replications", "20"]
HOSTILE = "<script>x</script>&$a_b$ 100% #1 {~^} \\e|[y]*"


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.addresses, self.texts = [], [], {}
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "srcset", "href")]

    def handle_data(self, data):
        if data.strip():
            self.texts.setdefault(self.tags[-1], []).append(data.strip())


def page(path="r.html"):
    return Parsed(Path(path).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("run", lambda: icssim.run(**QUICK)),
        ("run --schedule all", lambda: icssim.compare(**QUICK)),
        (
            "plan --deadline 9s --order bounce-back",
            lambda: icssim.plan(**QUICK, deadline="9s", order="bounce-back"),
        ),
    ],
    ids=["run", "compare", "plan"],
)
def test_the_terminal_the_notebook_and_the_report_show_the_same(cli, words, call):
    printed = " ".join(cli(*words.split(), *FLAGS, "--notes", "--report", "r.html").out.split())
    cell, report = Parsed(call()._repr_html_()), page()
    assert len(cell.texts["td"]) >= 18
    for tag in ("td", "li"):
        assert all(text in printed and text in report.texts[tag] for text in cell.texts[tag])
    assert report.texts["pre"][-1] == f"icssim {words} {' '.join(FLAGS)} --notes --report r.html"
    assert [address[:19] for address in report.addresses] == ["data:image/svg+xml;"] * 2
    assert icssim.describe_profile("nokia-e50")["source"] in report.texts["td"]


@pytest.mark.parametrize(
    "call",
    [
        lambda: icssim.run(
            "three-phones", **QUICK, devices=["nokia-e50", "nokia-6300"], users=2, closing=True
        ),
        lambda: icssim.compare(**QUICK, schedule="star", rtt=12.5),
        lambda: icssim.plan(**QUICK, deadline="9s", order="rotating", strength=70, algorithm="rsa-1024"),
        lambda: icssim.sweep(**QUICK, users=range(2, 4), rtt=[10, 20], baseline="semi-sequential"),
    ],
    ids=["run", "compare", "plan", "sweep"],
)
def test_the_command_in_a_report_from_python_repeats_it(cli, call):
    result = call()
    icssim.report(result, "r.html")
    again = cli(*shlex.split(page().texts["pre"][-1])[1:], "--json").json
    if isinstance(result, pd.DataFrame):
        assert [row["fingerprint"] for row in again] == list(result["fingerprint"])
    else:
        assert again == result.to_dict()


def test_a_report_gives_the_parameters_of_a_link(tmp_path):
    icssim.report(icssim.run(**QUICK, channel=linear("3 ms", "0.5 ms")), tmp_path / "r.html")
    assert any("latency 3 ms" in cell for cell in page(tmp_path / "r.html").texts["td"])


def test_users_text_stays_text_in_a_report(tmp_path):
    keys = {"device": device(name=HOSTILE), "channel": channel(5, source=HOSTILE), "notes": [HOSTILE]}
    icssim.report(icssim.run(**QUICK, **keys), tmp_path / "r.html")
    report = page(tmp_path / "r.html")
    assert "script" not in report.tags
    assert HOSTILE in report.texts["td"]
    assert HOSTILE in report.texts["li"]
    assert report.texts["pre"][-1].startswith("icssim.run(prolongations=2, replications=20, device=<")


def test_a_table_read_from_a_file_has_a_report_that_says_what_it_lacks(tmp_path):
    saved = pd.read_csv(Path(__file__).parents[1] / "saved" / "format-1" / "sweep.csv")
    icssim.report(saved.query("users == 2 and state == 'steady'"), tmp_path / "r.html")
    report = page(tmp_path / "r.html")
    assert "The power of saved-phone is assumed (made up)." in report.texts["li"]
    assert any("does not carry its settings" in text for text in report.texts["p"])


def test_a_report_survives_a_figure_that_cannot_be_drawn(cli):
    assert cli("sweep", *FLAGS, "--plot-y", "energy_mj", "--report", "r.html").code == 0
    assert any(text.startswith("There is no figure: energy_mj") for text in page().texts["p"])


def test_resumed_rows_give_the_same_warnings_and_notes(cli, monkeypatch):
    monkeypatch.setattr(point, "MOST_REPLICATIONS_FOR_PRECISION", 20)
    Path("s.yaml").write_text(
        "schedule: report\nusers: 3\nalgorithm: rsa-1024\ndevice: nokia-e50\nchannel: bluetooth-2009\n"
        "closing: false\nnotes: ['The ring stops | as the precision was not reached.']"
    )
    fresh, resumed = (
        cli("sweep", "s.yaml", *FLAGS, "--precision", "0.01%", "--notes", "-o", "s.csv") for _ in range(2)
    )
    assert "Resuming: 4 of 4" in resumed.err
    assert resumed.out == fresh.out
    assert "- The ring stops | as the precision was not reached." in resumed.out
    for run in (fresh, resumed):
        assert "stopping short of the contract: 2 points" in run.out and "no closing" in run.out
        assert "warning: 4 points did not reach the precision" in run.err


@pytest.mark.parametrize("command", ["sweep", "run --schedule all"])
def test_the_verdict_stands_beside_its_own_quantile(cli, command):
    keys = {"schedule": "parallelized", "quantile": "p99", "deadline": "1 min"}
    p99 = icssim.run(**keys).deadline["time_ms"]
    lines = cli(*command.split(), "--quantile", "p99", "--deadline", "1min").out.splitlines()
    rule = next(index for index, line in enumerate(lines) if line.startswith("─"))
    assert lines[rule - 1].split()[-2] == "p99"
    assert lines[rule + 1].split()[-3:] == [f"{p99 / 1000:.4g}", "s", "fits"]


def test_a_markdown_table_has_its_units_in_the_header(cli):
    Path("d.yaml").write_text("name: a|b\nstates: {s: {rsa-1024: {create: 300, verify: 20}}}")
    flags = ["--users", 2, "--prolongations", 10, "--device", "d.yaml", "--rtt", "80ms,1s"]
    assert cli("sweep", *flags, "--table", "t.md").code == 0
    assert Path("t.md").read_text().splitlines() == [
        "| round trip (ms) | messages | mean (s) |",
        "|---:|---:|---:|",
        "| 80 | 10 | 4.00 |",
        "| 1000 | 10 | 13.20 |",
        "",
        r"Time, by round trip: parallelized, 2 users, 10 prolongations, rsa-1024, on a\|b. "
        f"Simulated with icssim {icssim.__version__}, 1,000 replications a row, seed 2009.",
    ]


def test_a_latex_table_escapes_users_text_and_compiles(cli):
    times = "{rsa-1024: {create: {mean: 300, sd: 30}, verify: 20}}"
    Path("d.yaml").write_text(f"name: '{HOSTILE}'\nstates: {{'[a]_1': {times}, b: {times}}}")
    flags = ["--device", "d.yaml", "--state", "[a]_1,b", "--baseline", "semi-sequential"]
    assert cli("sweep", *FLAGS, *flags, "--table", "t.tex").code == 0
    table = Path("t.tex").read_text(encoding="utf-8")
    assert r"\&\$a\_b\$ 100\% \#1 \{\textasciitilde{}\textasciicircum{}\} \textbackslash{}e" in table
    assert r"{[}a{]}\_1 & 6 & " in table
    assert "$-$" in table
    if shutil.which("pdflatex"):
        Path("p.tex").write_text(
            r"\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}\input{t}\end{document}"
        )
        subprocess.run(["pdflatex", "-halt-on-error", "p.tex"], check=True, capture_output=True, timeout=60)


@pytest.mark.parametrize(
    "command",
    [
        "run --prolongations 1 --plot f.pdf",
        "sweep --users 2..3 --replications 5 --plot f.pdf",
        "plan --deadline 9s --prolongations 1 --order rotating --plot f.pdf",
        "profile plot nokia-6610 -o f.pdf",
    ],
)
def test_a_command_that_draws_takes_a_width(cli, command):
    assert cli(*command.split(), "--plot-width", "3in").code == 0
    assert b"/MediaBox [ 0 0 216 " in Path("f.pdf").read_bytes()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --report r.pdf", "end the name in .html"),
        ("run --plot-width 8cm", "needs a figure"),
        ("run --plot f.png --plot-width wide", "--plot-width wide"),
        ("run --trace file/t.csv", "cannot be written"),
        ("run --trace t.png --plot t.png", "is also another output"),
        ("run --device file --trace file", "is also an input"),
        ("run --schedule all --check", "needs a deadline"),
        ("plan --deadline 9s --report file/r.html", "cannot be written"),
        ("sweep --table t.csv", "end the name in .tex or .md"),
        ("sweep --table file/t.md", "cannot be written"),
    ],
)
def test_bad_outputs_are_refused_before_the_work(cli, monkeypatch, command, message):
    monkeypatch.delattr("icssim.studies.outcome.Outcome.__init__")
    Path("file").touch()
    run = cli(*command.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err


def test_only_studies_have_reports(tmp_path):
    for other in (icssim.list_profiles(), {"mean_ms": 1}):
        with pytest.raises(icssim.InputError, match=r"not a sweep|has no report"):
            icssim.report(other, tmp_path / "r.html")


def test_a_run_imports_no_library_that_it_does_not_need():
    code = """
import sys
from icssim.cli import main
for words in ("run", "run --json", "run --schedule all", "run --schedule all --json", "run --sensitivity"):
    sys.argv = ["icssim", *words.split()]
    try:
        main()
    except SystemExit as end:
        assert not end.code
unneeded = {"pandas", "matplotlib", "jinja2", "cryptography", "filelock", "scipy.stats", "chardet"}
unneeded.add("icssim.studies.sweep")
print(unneeded & set(sys.modules))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines()[-1] == "set()"


def test_the_schema_describes_keys_by_their_docstrings(cli):
    properties = cli("schema", "channel").json["properties"]
    assert properties["timeout"]["description"].startswith("How long a lost attempt")
    assert properties["notes"]["description"].startswith("Appear in every result")  # from a base class
