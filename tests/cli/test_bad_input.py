from pathlib import Path

import pytest

SCENARIO = (
    "schedule: parallelized\nusers: 3\nprolongations: 2\nalgorithm: rsa-1024\n"
    "device: nokia-e50\nchannel: ideal\n"
)
STEPS = (
    "algorithm: rsa-1024\ndevices: {a: nokia-e50, b: nokia-e50}\nchannel: ble-1m\nsteps:\n"
    "  - {at: a, do: create}\n"
)
LORA = "type: lora, coding_rate: 4/5, bandwidth: 125 kHz"
BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12)
)


def check(run, *parts):
    assert (run.code, run.out) == (2, "")
    assert run.err.startswith("error: ")
    assert run.err.count("\n") == 1
    for part in parts:
        assert part in run.err


@pytest.mark.parametrize(
    ("flags", "parts"),
    [
        ("run --users 1", ["users = '1'", "at least 2"]),
        ("run --users 2.5", ["whole number"]),
        ("run --users 100000", ["limit", "200"]),
        ("run --users 200 --prolongations 1000", ["limit of 1,000,000", "fewer users"]),
        ("run --prolongations 0", ["at least 1"]),
        ("run --validity 300d --risk 1ms", ["limit"]),
        ("run --replications 999999999999", ["limit"]),
        ("run --users 50 --prolongations 100 --replications 1000000", ["limit", "at most"]),
        ("run --deadline=-5s", ["negative"]),
        ("run --deadline nan", ["not a number"]),
        ("run --deadline 1e400", ["too large"]),
        ("run --deadline 5parsec", ["unknown unit 'parsec'", "ms, s"]),
        ("run --deadline 1,500ms", ["ambiguous", "1500 or 1.500"]),
        ("run --check", ["needs a deadline"]),
        ("run missing.yaml", ["missing.yaml", "check the path"]),
        ("run three-phone", ["did you mean three-phones"]),
        ("run --device ./missing.yaml", ["missing.yaml", "cannot be read"]),
        ("run --device nokia-e5O", ["did you mean nokia-e50"]),
        ("run --state asleep", ["no state 'asleep'", "online-powered"]),
        ("run --users 3 --device nokia-e50 --device nokia-6300", ["2 devices for 3 users", "one per user"]),
        (
            "run --device nokia-6300 --algorithm ecdsa-192",
            ["nokia-6300 cannot run ecdsa-192", "the report", "rsa-1024"],
        ),
        ("run --algorithm rsa-1536", ["no times for 'rsa-1536'", "rsa-2048"]),
        ("run --schedule semi-sequential --order chaotic", ["chaotic", "almost-arbitrary"]),
        ("run --schedule paralel", ["schedule = 'paralel'", "parallelized"]),
        ("run --validity 24h", ["needs a risk"]),
        ("run --validity 24h --risk 4h --prolongations 5", ["make 6"]),
        ("run --validity 24 --risk 4h", ["shorter than the risk"]),
        ("run --users 2..4", ["icssim sweep"]),
        ("run --battery 220mAh", ["voltage"]),
        ("run dtls-raw-key --device sever=nrf52840", ["no party", "did you mean server"]),
        ("run --keygen", ["no operation 'keygen'"]),
        ("run --quantile 100%", ["p95"]),
        ("run --loss 120%", ["more than 100%"]),
        ("run --loss 5%", ["no timeout", "--timeout"]),
        ("run --abort 4@1s", ["no such user", "1, 2, 3"]),
        ("run --abort 2", ["USER@TIME"]),
        ("run --protocol llk --device nokia-e50", ["multiply", "nokia-6630"]),
        ("run --protocol llk --prolongations 3", ["no meaning"]),
        ("run --protocol ake1 --event leave --users 2", ["3 or more"]),
        ("run --plot timeline.bmp", [".png"]),
        ("run --trace .", ["not a regular file"]),
        ("sweep --users 5..2", ["empty"]),
        ("sweep --seed 1..999999999999", ["limit of 100,000"]),
        ("sweep --seed 1..1000 --prolongations 1..1000", ["limit of 100,000"]),
        ("sweep --rtt 1s..5s", ["needs a step"]),
        ("sweep --rtt 1,5s", ["decimal comma"]),
        ("plan --deadline 9s --loss 0,5%", ["decimal comma"]),
        ("sweep --users 1", ["at least 2"]),
        ("sweep --jobs 0", ["at least 1"]),
        ("sweep --precision 0%", ["precision"]),
        ("plan", ["needs a deadline"]),
        ("plan --deadline 1s --strength 300", ["no algorithm", "rsa-2048 (112)"]),
        ("plan --deadline 1s --minimise energy", ["power"]),
        ("ratios --users 1", ["at least 2"]),
        ("ratios nokia-e50 --base ed25519", ["no times for"]),
        ("profile show nope", ["no bundled profile"]),
    ],
)
def test_bad_flags(cli, flags, parts):
    check(cli(*flags.split()), *parts)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (SCENARIO + "closign: true\n", ["line 7", "closign", "did you mean closing"]),
        (SCENARIO + "users: 4\n", ["line 7", "users repeats that on line 2"]),
        (SCENARIO + "Users: 4\n", ["line 7", "twice"]),
        (SCENARIO + "deadline: .nan\n", ["line 7", "deadline = '.nan'"]),
        (SCENARIO + "deadline: 1:30\n", ["line 7", "not a number"]),
        (SCENARIO + "deadline:\n", ["line 7", "no value"]),
        (SCENARIO + "format: 2\n", ["upgrade"]),
        (SCENARIO + "\tseed: 1\n", ["line 7", "tabs"]),
        (SCENARIO.replace("users: 3", "users: 1"), ["line 2", "users = '1'"]),
        (SCENARIO.replace("channel: ideal\n", ""), ["channel is missing"]),
        (
            SCENARIO.replace("device: nokia-e50", "devices: [nokia-e50, nokia-6300]"),
            ["line 5", "2 devices for 3"],
        ),
        ("", ["key: value"]),
        ("- a\n- b\n", ["key: value"]),
        ("a: " + "[" * 100_000, ["nest"]),
        ("a: " + "[" * 30 + "]" * 30, ["nested deeper than the limit of 20"]),
        (BOMB, ["limit of 200,000 values"]),
        (STEPS + "  - {at: c, do: create}\n", ["line 6", "step 2", "no party is called 'c'"]),
        (STEPS + "  - {at: a, do: dance}\n", ["step 2", "no operation 'dance'"]),
        (STEPS + "  - {at: a, do: create, after: x}\n", ["step 2", "no step has the id 'x'"]),
        (STEPS + "  - {wait: 1, id: x, after: y}\n  - {wait: 1, id: y}\n", ["step 2", "cycle", "step 3"]),
        (STEPS + "  - {wait: 1, id: x}\n  - {wait: 1, id: x}\n", ["step 3", "step 2 has this id"]),
        (STEPS + "  - {from: a, to: a, bytes: 1}\n", ["step 2", "to itself"]),
        (STEPS + "  - {from: a, to: b}\n", ["step 2", "size"]),
        (STEPS + "  - {from: a, to: b, carries: [cake]}\n", ["step 2", "signature"]),
        (STEPS + "  - {at: a, do: create, bytes: 5}\n", ["step 2", "does not go with"]),
        (STEPS + "  - {at: a}\n", ["step 2", "incomplete"]),
        (STEPS + "  - {at: a, do: create, times: 99999999999}\n", ["limit"]),
        (STEPS.partition("steps")[0] + "steps: []\n", ["no steps"]),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_bad_scenario_files(cli, text, parts):
    Path("s.yaml").write_text(text)
    check(cli("run", "s.yaml"), "s.yaml", *parts)


@pytest.mark.parametrize(
    ("create", "part"),
    [
        ("-3 ms", "negative"),
        ("NaN", "not a number"),
        ("3 furlongs", "unknown unit"),
        ("{min: 500, median: 400, mean: 600}", "under the minimum"),
        ("{min: 100, median: 400, mean: 200}", "must exceed 250 ms"),
        ("{min: 1, mean: 9, max: 5}", "must lie between"),
        ("{mean: 0, sd: 5}", "check the units"),
        ("{mean: 5, max: 9}", "{mean, sd}"),
        ("{samples: []}", "{samples: [...]}"),
        ("{samples: [1, -2]}", "samples.2"),
        ("{packed_samples: abc}", "damaged"),
        ("{meen: 5}", "did you mean mean"),
    ],
)
def test_bad_durations(cli, create, part):
    Path("d.yaml").write_text(f"states:\n  idle:\n    rsa-1024:\n      verify: 1\n      create: {create}\n")
    check(cli("run", "--device", "d.yaml"), "d.yaml, line 5", "create", part)


@pytest.mark.parametrize(
    ("text", "part"),
    [
        ("rtt: 5\nloss: 5", "more than 100%"),
        ("name: x", "needs `rtt` or `link`"),
        ("link: {type: pigeon}", "known type"),
        ("link: {type: ble, phy: 3, packet_bytes: 27, interval: 7.5}", "choose from: 1, 2"),
        ("link: {type: ble, phy: 1, packet_bytes: 300, interval: 7.5}", "at most 251"),
        ("link: {type: ble, phy: 1, packet_bytes: 27, interval: 2}", "multiples of 1.25"),
        ("link: {type: nfc, kbit_per_s: 100}", "106, 212"),
        (f"link: {{{LORA}, spreading_factor: 13, payload_bytes: 51}}", "at most 12"),
        (f"link: {{{LORA}, spreading_factor: 7, payload_bytes: 250}}", "at most 242"),
        (
            f"link: {{{LORA}, spreading_factor: 7, payload_bytes: 51, duty_cycle: 0%}}",
            "nothing could ever be sent",
        ),
        ("states: {}", "is a device"),
    ],
)
def test_bad_channels(cli, text, part):
    Path("c.yaml").write_text(text)
    check(cli("run", "--channel", "c.yaml"), "c.yaml", part)


def test_an_unknown_size_is_refused_only_where_it_is_needed(cli):
    Path("d.yaml").write_text("states: {idle: {mayo-1: {create: 1, verify: 1}}}")
    flags = ("run", "--device", "d.yaml", "--algorithm", "MAYO-1", "--json")
    assert cli(*flags).json["counts"]["bytes"] is None
    check(cli(*flags, "--channel", "ble-1m"), "sizes of mayo-1", "signature_bytes")
    Path("d.yaml").write_text("states: {idle: {mayo-1: {create: 1, verify: 1, signature_bytes: 454}}}")
    assert cli(*flags, "--channel", "ble-1m").json["counts"]["bytes"] == 60 * (454 + 16)


def test_a_lossy_channel_without_a_timeout_can_be_shown_and_completed(cli):
    Path("c.yaml").write_text("rtt: 30 ms\nloss: 5%\n")
    assert cli("profile", "show", "c.yaml", "--json").json["loss"] == 0.05
    check(cli("run", "--channel", "c.yaml"), "no timeout")
    assert cli("run", "--channel", "c.yaml", "--timeout", "1s", "--retries", 3).code == 0


def test_a_file_past_the_size_limit(cli):
    with Path("big.yaml").open("wb") as file:
        file.truncate(2**33)
    check(cli("run", "big.yaml"), "limit of 64 MB")
