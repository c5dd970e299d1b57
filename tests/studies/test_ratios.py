from pathlib import Path

import pandas as pd
import pytest

import icssim

KEYS = "rsa-512,rsa-1024,rsa-2048"
# Stini, Baselt, Mauve: Feasibility of Incremental Contract Signing. Table I, and then Table II.
INNER = {"nokia-e50": (0.1333, 0.0781, 0.0389), "nokia-6300": (0.1435, 0.0754, 0.0379)}
OUTER = (1, 7.19, 52.39)
# Its Table IV: one prolongation in ms, for 2 to 5 users.
TABLE_IV = {
    "rsa-2048": (2756, 2862, 2968, 3074),
    "ecdsa-192": (4025, 6300, 8575, 10850),
    "ecdsa-256": (7647, 11970, 16293, 20615),
}
BASE_MS = {"rsa-512": 50, "ecdsa-192": 1750}


def published(device, place, users, prolongations=10):
    return prolongations * OUTER[place] * (1 + (users - 1) * INNER[device][place])


def test_groups_of_any_size_give_the_times_of_table_iv():
    table = icssim.ratios("generic-2009", users="2..5", prolongations=[1, 7], algorithm=list(TABLE_IV))
    assert len(table) == 4 * 2 * 3
    for row in table.itertuples():
        time_ms = row.cost_indicator * BASE_MS[row.outer_base] / row.prolongations
        assert time_ms == pytest.approx(TABLE_IV[row.algorithm][row.users - 2], abs=0.51)


def test_one_command_gives_a_student_all_her_files(cli):
    files = "-o r.csv --table r.md --plot r.pdf --plot-width 8.5cm --report r.html"
    words = f"ratios nokia-e50 nokia-6300 --users 2..8 --algorithm {KEYS} --state online-powered {files}"
    assert cli(*words.split()).code == 0
    header, _, *lines, _, caption = Path("r.md").read_text().splitlines()
    assert header.endswith("| inner | outer | " + " | ".join(f"n = {n}" for n in range(2, 9)) + " |")
    assert [line.strip("| ").split(" | ")[-9:] for line in lines] == [
        [f"{inner:.4f}", f"{OUTER[place]:.2f}", *(f"{published(name, place, n):.1f}" for n in range(2, 9))]
        for name in INNER
        for place, inner in enumerate(INNER[name])
    ]
    assert "n users, state online-powered, base rsa-512, 10 prolongations" in caption
    assert Path("r.pdf").read_bytes().startswith(b"%PDF")
    assert "rsa-2048 (online-powered), means: create 2.373 s" in Path("r.html").read_text(encoding="utf-8")
    icssim.save_table(pd.read_csv("r.csv"), "again.md")
    assert Path("again.md").read_text() == Path("r.md").read_text()


def test_the_figure_draws_the_published_ratios_and_a_repeated_state_once():
    table = icssim.ratios(*INNER, users=[8, 2, 5], prolongations="1,10", algorithm=KEYS)
    inner, cost = icssim.plot_ratios(table).axes
    assert [line.get_ydata()[0] for line in inner.lines] == pytest.approx(sum(INNER.values(), ()))
    assert cost.get_title() == "Cost indicator for 10 prolongations"
    for line, (name, place) in zip(cost.lines, ((n, p) for n in INNER for p in range(3)), strict=True):
        assert list(line.get_xdata()) == [2, 5, 8]
        assert list(line.get_ydata()) == pytest.approx([published(name, place, n) for n in (2, 5, 8)])


def test_states_that_differ_and_profiles_of_one_name_stay_apart(cli):
    times = "rsa-512: {{create: 10, verify: {}}}".format
    Path("a.yaml").write_text(f"name: p\nstates: {{hot: {{{times(1)}}}, cold: {{{times(2)}}}}}")
    Path("b.yaml").write_text(f"name: p\nstates: {{hot: {{{times(3)}, ed25519: {{create: 4}}}}}}")
    table = icssim.ratios("a.yaml", "b.yaml", users="2,3", prolongations=1)
    legend = [text.get_text() for text in icssim.plot_ratios(table).legends[0].get_texts()]
    assert legend == ["p (hot)", "p (cold)", "p #2 (hot)", "rsa-512"]
    rows = cli("ratios", "a.yaml", "b.yaml", "--users", "2,3", "--prolongations", 1).out.splitlines()[3:7]
    assert [row.split()[-1] for row in rows] == ["1.20", "1.40", "1.60", "unknown"]


def test_the_legend_says_where_devices_count_against_different_bases():
    def legend(**base):
        table = icssim.ratios("x86-server", "raspberry-pi-4", algorithm="rsa-2048", **base)
        return [text.get_text() for text in icssim.plot_ratios(table).legends[0].get_texts()]

    assert legend() == ["x86-server, base rsa-512", "raspberry-pi-4, base rsa-2048"]
    assert legend(base="rsa-2048") == ["x86-server", "raspberry-pi-4"]


def test_a_report_from_python_gives_the_command_that_repeats_it(cli):
    table = icssim.ratios("generic-2009", users=range(2, 4), algorithm="rsa-512")
    icssim.report(table, "r.html")
    command = (
        "icssim ratios --users 2,3 --prolongations 10 --algorithm rsa-512 --statistic median generic-2009"
    )
    assert command in Path("r.html").read_text(encoding="utf-8")
    assert [row["cost_indicator"] for row in cli(*command.split()[1:], "--json").json] == list(
        table["cost_indicator"]
    )


def test_a_sweep_has_the_indicator_where_its_users_are_alike():
    quick = {"prolongations": 2, "channel": "ideal", "replications": 2}
    table = icssim.sweep(device="generic-2009", users="2..5", algorithm=list(TABLE_IV), **quick)
    for row in table.itertuples():
        time_ms = row.cost_indicator * BASE_MS[row.outer_base]
        assert time_ms == pytest.approx(2 * TABLE_IV[row.algorithm][row.users - 2], abs=1.01)
        assert time_ms == pytest.approx(row.mean_ms)
    alike = {"device": "generic-2009", "users": 2, "algorithm": "rsa-1024", **quick}
    slower = icssim.sweep(**alike, set={"speed.1.verify": 0.5, "speed.2.verify": 0.5})
    assert slower["cost_indicator"][0] == pytest.approx(2 * 7.2 * 1.16)
    for unlike in (quick, alike | {"set": {"speed.1": 2}}, alike | {"prolong_by": "hash-chain"}):
        assert icssim.sweep(**unlike)["cost_indicator"].isna().all()


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--users 1..4", "at least 2"),
        ("--users 5..2", "users = 5..2: the range is empty"),
        ("--prolongations ,", "the list is empty"),
        ("--users 2..900 --prolongations 1..900", "past the limit"),
        ("nokia-6300 --algorithm ecdsa-192", "choose from rsa-512, rsa-768"),
        ("-o mine.csv", "would be lost"),
        ("-o t.md --table t.md", "another output"),
    ],
)
def test_bad_input_is_refused_and_loses_nothing(cli, flags, message):
    Path("mine.csv").write_text("device,time\n")
    run = cli("ratios", *flags.split())
    assert (run.code, run.out) == (2, "")
    assert message in run.err
    assert Path("mine.csv").read_text() == "device,time\n"
