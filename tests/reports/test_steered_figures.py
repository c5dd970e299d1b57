"""What goes where in a sweep's figure."""

import numpy as np
import pytest

import icssim

QUICK = {"prolongations": 2, "replications": 100}
BOARDS = {"device": "nrf52840", "channel": "ble-1m", "algorithm": "ecdsa-256", **QUICK}


@pytest.fixture(scope="module")
def grid():
    return icssim.sweep(
        schedule="parallelized,star",
        users="2..4",
        rtt=[1, 5000],
        device="x86-server",
        algorithm="rsa-1024",
        **QUICK,
    )


def legend(figure):
    return [text.get_text() for text in figure.legends[0].texts]


def marked(axes, label):
    return next(line for line in axes.lines if line.get_label() == label)


def test_each_key_goes_where_it_is_put(grid):
    figure = icssim.plot_sweep(grid, x="rtt", colour="users", panel="schedule", log="x")
    assert [axes.get_title() for axes in figure.axes] == ["parallelized", "star"]
    assert legend(figure)[:3] == ["users = 2", "users = 3", "users = 4"]
    star = figure.axes[1]
    assert (star.get_xlabel(), star.get_xscale(), star.get_yscale()) == ("round trip (s)", "log", "linear")
    expected = grid.query("schedule == 'star' and users == 4")["mean_ms"] / 1000
    assert list(star.lines[2].get_ydata()) == list(expected)


def test_a_map_can_be_steered_too(grid):
    (axes,) = icssim.plot_sweep(grid, x="rtt").axes
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("round trip (s)", "users")
    assert len(icssim.plot_sweep(grid, "map", panel="users").axes) == 3


@pytest.mark.parametrize(("log", "scale"), [(None, "log"), ("none", "linear"), (False, "linear")])
def test_panels_share_a_scale_that_holds_every_point(grid, log, scale):
    panels = icssim.plot_sweep(grid, "curves", log=log).axes
    ((found, (low, high)),) = {(axes.get_yscale(), axes.get_ylim()) for axes in panels}
    assert found == scale
    assert low < grid["mean_ms"].min() / 1000 and grid["mean_ms"].max() / 1000 < high


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"x": "user"}, "no column 'user'.*users"),
        ({"colour": "mean_ms"}, "no column 'mean_ms' for colours"),
        ({"x": "users", "panel": "users"}, "two places"),
        ({"log": "z"}, "x, y, both or none"),
        ({"x": "schedule", "log": "x"}, "numbers above zero"),
        ({"x": "energy_mj"}, "energy_mj is endless or unknown"),
        ({"kind": "map", "colour": "users"}, "draw curves"),
    ],
)
def test_a_choice_that_cannot_be_drawn_says_why(grid, choices, message):
    with pytest.raises(icssim.InputError, match=message):
        icssim.plot_sweep(grid, **choices)


def test_a_tradeoff_marks_the_best_on_each_axis():
    table = icssim.sweep(schedule="report", users=4, battery="1 Wh", **BOARDS)
    (axes,) = icssim.plot_sweep(table, x="energy_mj", y="mean_ms").axes
    fastest, cheapest = (table.loc[table[column].idxmin()] for column in ("mean_ms", "energy_mj"))
    assert fastest["schedule"] != cheapest["schedule"]
    assert list(marked(axes, "lowest mean time").get_xdata()) == [fastest["energy_mj"]]
    assert list(marked(axes, "lowest energy of all users").get_xdata()) == [cheapest["energy_mj"]]
    (axes,) = icssim.plot_sweep(table, x="signings_per_charge").axes
    assert list(marked(axes, "highest signings per charge").get_xdata()) == [
        table["signings_per_charge"].max()
    ]


def test_a_deadline_is_a_line_that_crosses_the_band_where_the_verdict_depends():
    check = icssim.run(users=3, deadline="1 s", quantile="p90", **BOARDS).deadline
    deadline = (check["low_ms"] + check["high_ms"]) / 2
    table = icssim.sweep(users=[2, 3], deadline=deadline, quantile="p90", **BOARDS)
    figure = icssim.plot_sweep(table)
    (axes,) = figure.axes
    assert table["verdict"][1] == "depends"
    assert axes.get_ylabel() == "time at p90 (ms)"
    assert axes.lines[0].get_ydata()[1] == check["time_ms"]
    assert set(marked(axes, "deadline").get_ydata()) == {deadline}
    corners = axes.collections[0].get_paths()[0].vertices
    assert set(corners[corners[:, 0] == 3, 1]) == {check["low_ms"], check["high_ms"]}
    assert "plausible range" in legend(figure)


def test_an_endless_quantile_gets_an_arrow():
    table = icssim.sweep(loss="0%,60%", timeout="1 s", retries=0, deadline="1 min", **QUICK)
    figure = icssim.plot_sweep(table)
    assert "too many runs may fail" in legend(figure)
    assert np.array_equal(figure.axes[0].lines[-1].get_xdata(), [0.6])


def test_the_column_of_signings_is_that_of_the_battery_that_runs_out_first():
    keys = {"users": 3, "batteries": {1: "2 Wh", 2: "1 Wh"}, **BOARDS}
    expected = 3_600_000 / icssim.run(**keys).per_user["energy_mj"][1]
    assert icssim.sweep(**keys)["signings_per_charge"][0] == pytest.approx(expected)
    assert icssim.compare(schedule="parallelized", **keys).table["signings_per_charge"][0] == pytest.approx(
        expected
    )
    assert icssim.sweep(**BOARDS)["signings_per_charge"].isna().all()
