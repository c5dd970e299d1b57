"""Plausible ranges. The report's phones have constant times, so each end follows from a sum."""

import random

import pytest

import icssim
from icssim import InputError

PHONES = {
    "users": 3,
    "prolongations": 10,
    "algorithm": "rsa-1024",
    "device": "generic-2009",
    "channel": "bluetooth-600ms",
}
FLAGS = [word for key, value in PHONES.items() for word in (f"--{key}", value)]
COMPUTING_MS, ROUND_TRIPS = 4176, 30
BOTH = {"speed": "0.5..2", "link.rtt": "50%"}


def ends(result):
    return result.plausible["low_ms"], result.plausible["high_ms"]


def paths(result):
    return {each["path"] for each in result.plausible["ranges"]} if result.plausible else set()


def test_without_a_range_there_is_none(cli):
    assert cli("run", *FLAGS, "--json").json["plausible"] is None


def test_the_ends_are_the_two_corners():
    assert ends(icssim.run(**PHONES, uncertain={"speed": "0.5..2"})) == pytest.approx((20_088, 26_352))
    both = icssim.run(**PHONES, uncertain=BOTH)
    assert ends(both) == pytest.approx((11_088, 35_352))
    assert both.to_dict()["closed_form_ms"] == pytest.approx(22_176)
    effects = [
        (each["path"], each["low"], each["high"], each["effect_ms"]) for each in both.plausible["ranges"]
    ]
    assert effects == [("link.rtt", 300, 900, pytest.approx(18_000)), ("speed", 0.5, 2, pytest.approx(6264))]


@pytest.mark.parametrize("seed", range(8))
def test_any_ranges_give_the_closed_form_widened_to_the_nominal_time(seed):
    draw = random.Random(seed)
    speeds, trips = sorted(draw.uniform(0.2, 4) for _ in "ab"), sorted(draw.uniform(1, 1500) for _ in "ab")
    result = icssim.run(**PHONES, uncertain={"speed": speeds, "link.rtt": tuple(trips)})
    corners = [
        COMPUTING_MS / speed + ROUND_TRIPS * rtt for speed, rtt in zip(speeds[::-1], trips, strict=True)
    ]
    assert ends(result) == pytest.approx((min(corners[0], 22_176), max(corners[1], 22_176)))


@pytest.mark.parametrize(
    "written", ["300ms..900ms", "0.3..0.9 s", "300 to 900 ms", "±50%", "50 %", [300, 900]]
)
def test_a_range_as_people_type_it(written):
    assert ends(icssim.run(**PHONES, uncertain={"Link.RTT": written})) == pytest.approx((13_176, 31_176))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("speed=2", "not a range"),
        ("speed=2..0.5", "smaller end first"),
        ("speed=100%", "a speed lies between"),
        ("link.rtt=150%", "at most 100%"),
        ("link.rtt=1..5:1", "not a range"),
        ("link.rt=50%", "Choose from: link.rtt"),
        ("link.shared=0..1", "holds no number"),
        ("link.timeout=50%", "has no value here"),
        ("link.loss=0..5%", "has no timeout"),
        ("speed", "write PATH=RANGE"),
    ],
)
def test_a_bad_range_is_refused_with_its_cause(cli, given, message):
    finished = cli("run", *FLAGS, "--uncertain", given)
    assert finished.code == 2
    assert message in finished.err


@pytest.mark.parametrize(
    ("deadline", "verdict"), [("11s", "fails"), ("12s", "depends"), ("25s", "depends"), ("36s", "fits")]
)
def test_the_verdict_holds_for_the_whole_range(cli, deadline, verdict):
    ranges = ["--uncertain", "speed=0.5..2", "--uncertain", "link.rtt=50%"]
    finished = cli("run", *FLAGS, *ranges, "--deadline", deadline, "--check", "--json")
    assert finished.json["deadline"]["verdict"] == verdict
    assert finished.code == (verdict != "fits")
    assert list(icssim.sweep(**PHONES, uncertain=BOTH, deadline=deadline)["verdict"]) == [verdict]
    planned = icssim.plan(
        **PHONES,
        uncertain=BOTH,
        deadline=deadline,
        schedule="parallelized",
        timing="lockstep",
        order="round-robin",
    )
    assert list(planned.options["verdict"]) == [verdict]
    assert ("throughout the plausible range" in planned.reason) == (verdict == "depends")


def test_a_deadline_that_fails_only_between_the_corners_depends():
    """Time does not grow steadily with a delay, since a longer one can suit the connection events."""
    keys = {
        "users": 4,
        "prolongations": 3,
        "device": "nrf52840",
        "algorithm": "ecdsa-256",
        "channel": "ble-1m",
    }
    keys |= {"timing": "overlapped", "replications": 200, "quantile": "p50"}

    def median_ms(delay_ms):
        return icssim.run(**keys, set={"link.per_frame": 0, "link.delay": delay_ms}).time_ms["p50"]

    times = {delay: median_ms(delay) for delay in range(0, 50, 2)}
    low, high = max(
        ((low, low + 12) for low in range(0, 38, 2)),
        key=lambda pair: times[pair[0] + 6] - max(times[pair[0]], times[pair[1]]),
    )
    at_corners, between = max(times[low], times[high]), times[low + 6]
    assert between > 1.02 * at_corners
    fixed = {"link.per_frame": 0, "link.delay": low}
    result = icssim.run(
        **keys, set=fixed, uncertain={"link.delay": (low, high)}, deadline=(at_corners + between) / 2
    )
    assert result.deadline["verdict"] != "fits"


def test_the_share_of_wins_is_that_of_the_range_below_the_break_even(cli):
    schedules = "semi-sequential,piggybacked-semi-sequential"
    arguments = ["run", *FLAGS, "--schedule", schedules, "--set", "link.rtt=100ms"]
    arguments += ["--uncertain", "link.rtt=20ms..180ms"]
    assert [each["plausible"]["wins"] for each in cli(*arguments, "--json").json] == pytest.approx(
        [0.43, 0.57]
    )
    assert "The winner changes" in cli(*arguments).out
    crossing = icssim.break_even(**PHONES, schedule=schedules, vary="link.rtt=20ms..180ms").crossings[0]
    assert (crossing["value"] - 20) / 160 == pytest.approx(0.43, abs=0.005)


def test_a_winner_that_both_corners_hide_is_found():
    """The ring wins where the link is slow for the devices, and the corners keep the two in proportion."""
    ranges = {"speed": "0.5..2", "link.rtt": "35ms..140ms"}
    keys = PHONES | {"schedule": "semi-sequential,piggybacked-semi-sequential", "set": {"link.rtt": "70ms"}}
    table = icssim.compare(**keys, uncertain=ranges).table.set_index("schedule")
    for column in ("low_ms", "mean_ms", "high_ms"):
        assert table[column].idxmin() == "semi-sequential"
    draw = random.Random(1)  # the two break even where speed times round trip is 88.7 ms
    expected = sum(draw.uniform(0.5, 2) * draw.uniform(35, 140) > 88.7 for _ in range(20_000)) / 20_000
    assert table["wins"]["piggybacked-semi-sequential"] == pytest.approx(expected, abs=0.06)


def test_a_winner_who_stays_is_said_to(cli):
    out = cli("run", *FLAGS, "--schedule", "parallelized,semi-sequential", "--uncertain", "speed=10%").out
    assert "The winner is the same throughout" in out


def test_a_number_that_the_user_sets_has_no_default_range():
    assert paths(icssim.run("post-quantum")) == {"link.delay", "link.per_frame"}
    assert paths(icssim.run("post-quantum", set={"link.delay": "0 ms"})) == {"link.per_frame"}
    assert icssim.run("post-quantum", set={"link.delay": "2ms", "link.per_frame": "1ms"}).plausible is None


def test_the_slow_end_is_the_run_with_those_numbers_set():
    slow = {"link.delay": "15ms", "link.per_frame": "30ms", "link.packets_per_interval": 4}
    low_ms, high_ms = ends(icssim.run("post-quantum", channel="ble-phone"))
    assert high_ms == icssim.run("post-quantum", channel="ble-phone", set=slow).time_ms["mean"]
    uncapped = {"link.packets_per_interval": "none"}
    assert low_ms == icssim.run("post-quantum", channel="ble-phone", set=uncapped).time_ms["mean"]


def test_more_replications_move_the_ends_with_the_mean():
    many = icssim.run(
        "post-quantum",
        replications=5000,
        set={"link.delay": 0, "link.per_frame": 0},
        uncertain={"power.busy": "10%"},
    )
    assert ends(many) == pytest.approx((many.time_ms["mean"],) * 2)


def test_an_own_link_gets_its_type_s_ranges_for_what_it_leaves_out(tmp_path):
    link = tmp_path / "link.yaml"
    link.write_text("link: {type: ble, phy: 2, packet_bytes: 251, interval: 15 ms, delay: 3 ms}")
    assert paths(icssim.run("post-quantum", channel=link)) == {"link.per_frame"}
    link.write_text(link.read_text() + "\nuncertain: {link.delay: 1..5 ms, interval: 50%}")
    ranges = icssim.run("post-quantum", channel=link).plausible["ranges"]
    assert {each["path"]: (each["low"], each["high"]) for each in ranges} == {
        "link.per_frame": (0, 10),
        "link.delay": (1, 5),
        "link.interval": (7.5, 22.5),
    }


@pytest.mark.parametrize(
    ("channel", "expected"),
    [
        ("nfc-106", {"link.delay": (0, 20)}),
        ("ieee-802154", {"link.per_frame": (1.8, 4.8)}),
        (
            "ble-phone",
            {"link.delay": (0, 15), "link.per_frame": (0, 30), "link.packets_per_interval": (4, None)},
        ),
        ("internet", {}),
        ("lora-sf7", {}),
    ],
)
def test_the_bundled_links_ranges_each_have_a_source(channel, expected):
    found = icssim.run("post-quantum", channel=channel, replications=10).plausible
    ranges = found["ranges"] if found else []
    assert {each["path"]: (each["low"], each["high"]) for each in ranges} == expected
    assert all(each["source"] for each in ranges)


def test_those_who_have_one_device_share_its_range():
    keys = {"algorithm": "ecdsa-256", "rtt": 0, "devices": ["raspberry-pi-4", "raspberry-pi-4", "nrf52840"]}
    assert paths(icssim.run(**keys)) == {"speed.raspberry-pi-4"}
    assert paths(icssim.run(**keys, set={"speed.1": 1})) == {"speed.2"}
    assert paths(icssim.run(**keys, set={"speed.raspberry-pi-4": 0.8})) == set()
    alike = icssim.run(algorithm="ecdsa-256", rtt=0, device="raspberry-pi-4")
    assert paths(alike) == {"speed"}
    assert ends(alike) == pytest.approx((alike.time_ms["mean"], alike.time_ms["mean"] / 0.7))
    assert not any("no spread" in note for note in alike.notes)


def test_a_party_s_range_keeps_the_speed_that_was_set_for_an_operation():
    keys = {
        "algorithm": "ecdsa-256",
        "rtt": 0,
        "prolongations": 1,
        "devices": ["raspberry-pi-b", "x86-server"],
    }
    both = icssim.run(**keys, set={"speed.verify": 0.1, "speed.1.create": 0.7})
    assert icssim.run(**keys, set={"speed.verify": 0.1}).plausible["high_ms"] == both.time_ms["mean"]


def test_a_flag_s_range_replaces_the_file_s(cli, tmp_path):
    scenario = "\n".join(f"{key}: {value}" for key, value in PHONES.items())
    (tmp_path / "s.yaml").write_text(
        f"{scenario}\nschedule: parallelized\nuncertain:\n  speed: 0.5..2\n  link.rtt: 1%"
    )
    found = cli("run", "s.yaml", "--uncertain", "link.rtt=50%", "--json").json["plausible"]
    assert (found["low_ms"], found["high_ms"]) == pytest.approx((11_088, 35_352))


def test_a_power_s_range_moves_the_energy_and_not_the_time():
    powers = {"power.busy": "100 mW", "power.idle": "0 mW", "power.radio": "0 mW"}
    found = icssim.run(**PHONES, set=powers, uncertain={"power.busy": "50%"}).plausible
    assert found["low_ms"] == found["high_ms"]
    assert (found["low_mj"], found["high_mj"]) == pytest.approx((3 * 4.176 * 50, 3 * 4.176 * 150))


def test_the_command_that_measures_a_range_removes_it(cli, tmp_path):
    (tmp_path / "runs.csv").write_text("scenario,time_ms\npost-quantum,3000\npost-quantum,3100\n")
    first = icssim.run("post-quantum", channel="ble-phone").plausible["ranges"][0]
    assert cli(*first["command"].split()[1:]).code == 0
    assert paths(icssim.run("post-quantum", channel="my-link.yaml")) == {
        "link.delay",
        "link.packets_per_interval",
    }


def test_a_plan_takes_the_most_prolongations_that_fit_throughout():
    keys = PHONES | {"prolongations": "1..20", "schedule": "parallelized", "timing": "lockstep"}
    assert icssim.plan(**keys, deadline="30s").best["prolongations"] == 13
    planned = icssim.plan(**keys, deadline="30s", uncertain=BOTH)
    assert planned.best["prolongations"] == int(30_000 / 3535.2)
    assert "--uncertain" in planned.command


def test_a_sweep_has_the_ends_and_draws_them():
    table = icssim.sweep(**PHONES | {"prolongations": [5, 10]}, uncertain=BOTH)
    assert list(table["low_ms"]) == pytest.approx([5544, 11_088])
    assert list(table["high_ms"]) == pytest.approx([17_676, 35_352])
    figure = icssim.plot_sweep(table)
    assert "plausible range" in [text.get_text() for text in figure.legends[0].get_texts()]


def test_a_break_even_says_where_it_lies_at_both_corners():
    found = icssim.break_even(
        **PHONES, deadline="20s", vary="link.rtt=1ms..1s", uncertain={"speed": "0.5..2"}
    )
    assert found.plausible["fast"] == pytest.approx([(20_000 - COMPUTING_MS / 2) / ROUND_TRIPS], rel=0.002)
    assert found.plausible["slow"] == pytest.approx([(20_000 - COMPUTING_MS * 2) / ROUND_TRIPS], rel=0.002)
    with pytest.raises(InputError, match="also given as uncertain"):
        icssim.break_even(**PHONES, deadline="20s", vary="speed=1..2", uncertain={"speed": "10%"})


@pytest.mark.parametrize(
    ("arguments", "most"),
    [
        (["run"], 25),
        (["run", "--users", 30], 25),
        (["run", "post-quantum"], 25),
        (["run", "threshold-signing"], 35),
        (["run", "--schedule", "all"], 24),
        (["run", "post-quantum", "--schedule", "all"], 24),
        (["plan", "--deadline", "30s"], 28),
    ],
)
def test_an_answer_fits_one_screen(cli, arguments, most):
    assert len(cli(*arguments).out.splitlines()) <= most


def test_notes_that_cannot_change_the_answer_are_counted_and_kept(cli, tmp_path):
    notes = cli("run", "post-quantum", "--json").json["notes"]
    short = cli("run", "post-quantum", "--report", "answer.html").out
    everything = " ".join(cli("run", "post-quantum", "--notes").out.split())
    assert f"{len(notes)} notes" in short.splitlines()[-1]
    assert all(note in everything and note not in " ".join(short.split()) for note in notes)
    page = (tmp_path / "answer.html").read_text()
    assert "flash wait states" in page
    assert "Plausible range" in page
    assert "link.per_frame 0 ms to 10 ms" in page


def test_the_answer_names_what_to_measure_next(cli):
    out = cli("run", *FLAGS, "--uncertain", "speed=0.5..2", "--uncertain", "link.rtt=50%").out
    assert "Measure next: link.rtt" in out
    assert "icssim profile import" in out


def test_a_share_is_of_the_number_of_those_whom_the_path_governs():
    result = icssim.run(**PHONES, set={"speed.1": 4}, uncertain={"speed": "50%"})
    [speed] = result.plausible["ranges"]
    assert (speed["low"], speed["high"]) == (0.5, 1.5)
    with pytest.raises(InputError, match="differs between the parties"):
        icssim.run("threshold-signing", uncertain={"power.busy": "20%"})


def test_those_who_share_a_device_share_its_range_when_one_of_them_is_set():
    keys = {"protocol": "multisig", "users": 6, "device": "phone-little"}
    result = icssim.run(**keys, set={"speed.1": 0.1})
    assert paths(result) == {"speed.phone-little"}
    slow = icssim.run(**keys, set={"speed": 0.7, "speed.1": 0.1})
    assert result.plausible["high_ms"] == pytest.approx(slow.time_ms["mean"])


def test_a_profile_may_give_one_operation_a_range():
    times = {"ecdsa-256": {"create": "10 ms", "verify": "1 ms"}}
    mine = {"name": "mine", "states": {"idle": times}, "uncertain": {"speed.create": "0.5..2"}}
    result = icssim.run(devices=[mine, mine, "nrf52840"], algorithm="ecdsa-256", replications=2)
    assert paths(result) == {"speed.1.create", "speed.2.create"}


def test_another_channel_drops_the_files_range_for_a_key_that_it_lacks(tmp_path):
    file = tmp_path / "deal.yaml"
    keys = {**PHONES, "schedule": "parallelized", "uncertain": BOTH, "replications": 2}
    file.write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))
    assert paths(icssim.run(file, channel="lora-sf7")) == {"speed"}
    with pytest.raises(InputError, match="no such path"):
        icssim.run(file, channel="lora-sf7", uncertain={"link.rtt": "10%"})


def test_a_range_that_decides_whether_runs_finish_says_so(cli):
    printed = cli("run", *FLAGS, "--uncertain", "speed=0.5..2", "--abort", "2@25s").out
    assert "(0.5 to 2), which decides whether every run finishes" in printed


def test_two_spellings_of_one_range_are_refused():
    with pytest.raises(InputError, match=r"another spelling of speed\.wallet"):
        icssim.run("threshold-signing", uncertain={"speed.wallet": "0.1..1", "speed.2": "1..2"})
