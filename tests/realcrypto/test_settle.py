import copy
import hashlib
import json
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from icssim.base.errors import InputError
from icssim.realcrypto.contract.dates import parse_moment
from icssim.realcrypto.contract.settlement import settle

SAVED = Path(__file__).parent.parent / "saved" / "contract-1"
FILES = ("signed.json", "--contract", "deal.txt", "--authority", "authority.pem")


def save(deal, folder):
    (folder / "deal.txt").write_bytes(deal.text)
    (folder / "authority.pem").write_text(deal.authority.certificate)
    (folder / "signed.json").write_text(text := deal.parties[0].conclude().to_json())
    return json.loads(text)


def settle_in(folder, **keys):
    files = {"contract": folder / "deal.txt", "authority": folder / "authority.pem"}
    return settle(folder / "signed.json", **files, **keys)


@pytest.fixture
def deal(make_deal):
    return make_deal().sign(1, 2, 3)


@pytest.mark.parametrize("algorithm", ["rsa-512", "rsa-2048", "dsa-1024", "ecdsa-384", "ed448", "ml-dsa-44"])
@pytest.mark.filterwarnings("error")
def test_a_complete_contract_is_valid(cli, make_deal, tmp_path, algorithm):
    deal = make_deal(2, algorithm).sign(1, 2, 3)
    save(deal, tmp_path)
    finished = cli("settle", *FILES)
    assert finished.code == 0
    assert f"Level 3 of 3, holds until {deal.expiries[2]:%Y-%m-%dT%H:%M:%SZ}" in finished.out
    assert ("weak" in finished.out) == (algorithm in ("rsa-512", "dsa-1024"))


def test_a_contract_short_of_its_last_level_is_incomplete(cli, make_deal, tmp_path):
    deal = make_deal().sign(1, 2)
    save(deal, tmp_path)
    finished = cli("settle", *FILES, "--json")
    assert (finished.code, finished.json["verdict"], finished.json["level"]) == (1, "incomplete", 2)
    assert datetime.fromisoformat(finished.json["holds_until"]) == deal.expiries[1]


def test_it_holds_up_to_its_expiry_and_no_longer(cli, deal, tmp_path):
    save(deal, tmp_path)
    assert settle_in(tmp_path, at=deal.expiries[2])
    assert not settle_in(tmp_path, at=deal.expiries[2] + timedelta(milliseconds=1))
    finished = cli("settle", *FILES, "--at", "+13h")
    assert (finished.code, finished.out.split(":")[0]) == (1, "Expired")
    assert "valid only from" in settle_in(tmp_path, at="2001-01-01").reason


def flipped(digits):
    return digits[:-1] + ("0" if digits[-1] != "0" else "1")


def second(file):
    return file["signatures"][1]


def drop_party(file):
    del file["signatures"][2], file["certificates"][2]


def double_party(file):
    file["certificates"][2] = file["certificates"][1]
    file["signatures"][2] = second(file) | {"signer": 3}


CHANGES = {
    "level": (lambda file: second(file).update(level=2), "user 2 does not match"),
    "last level": (lambda file: file.update(prolongations=2), "does not match"),
    "date": (lambda file: second(file).update(expires="2099-01-01T00:00:00Z"), "user 2 does not match"),
    "signature": (
        lambda file: second(file).update(signature=flipped(second(file)["signature"])),
        "user 2 does not match",
    ),
    "hash": (lambda file: file.update(contract_sha256=flipped(file["contract_sha256"])), "byte for byte"),
    "missing signature": (lambda file: file["signatures"].pop(), "user 3 is missing"),
    "missing certificate": (lambda file: file["certificates"].pop(), "certificate is missing"),
    "missing party": (drop_party, "does not match"),
    "nobody": (lambda file: file.update(signatures=[], certificates=[]), "a party is missing"),
    "doubled signature": (lambda file: file["signatures"].append(second(file)), "more than once"),
    "doubled party": (double_party, "users 2 and 3 are the same party"),
    "swapped parties": (lambda file: file["certificates"].reverse(), "does not match"),
    "damaged certificate": (lambda file: file["certificates"].append("?"), "user 4 is damaged"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_changed_file_is_refused(cli, deal, tmp_path, change):
    file, (apply, reason) = save(deal, tmp_path), CHANGES[change]
    apply(file)
    (tmp_path / "signed.json").write_text(json.dumps(file))
    finished = cli("settle", *FILES, "--json")
    assert (finished.code, finished.json["verdict"], finished.json["level"]) == (1, "refused", None)
    assert reason in finished.json["reason"]


def test_a_changed_contract_is_refused_even_with_its_hash_put_in(deal, tmp_path):
    file = save(deal, tmp_path)
    (tmp_path / "deal.txt").write_bytes(text := deal.text.replace(b"two", b"ten"))
    assert "byte for byte" in settle_in(tmp_path).reason
    file["contract_sha256"] = hashlib.sha256(text).hexdigest()
    (tmp_path / "signed.json").write_text(json.dumps(file))
    assert "does not match" in settle_in(tmp_path).reason


def test_another_authority_refuses_it(cli, deal, make_deal, tmp_path):
    save(deal, tmp_path)
    (tmp_path / "authority.pem").write_text(make_deal().authority.certificate)
    finished = cli("settle", *FILES)
    assert finished.code == 1
    assert "not issued by this authority" in finished.out


@pytest.mark.parametrize(
    ("name", "edit", "message"),
    [
        ("signed.json", lambda text: text[: len(text) // 2], "truncated"),
        ("signed.json", lambda text: "", "truncated"),
        ("signed.json", lambda text: "[" * 100_000, "not a signed contract"),
        ("signed.json", lambda text: text.replace('"format": 1', '"new": 0, "format": 3'), "upgrade icssim"),
        ("signed.json", lambda text: text.replace('"level"', '"level": 9, "level"'), "given twice"),
        ("signed.json", lambda text: text.replace('Z"', '"'), "signatures.1.expires"),
        ("authority.pem", lambda text: text[:200], "not a whole certificate"),
        ("authority.pem", lambda text: text[:-90] + text[-90:-50].swapcase() + text[-50:], "damaged"),
        ("deal.txt", lambda text: "", "empty"),
    ],
)
def test_a_damaged_file_gets_one_clear_error(cli, deal, tmp_path, name, edit, message):
    save(deal, tmp_path)
    (tmp_path / name).write_text(edit((tmp_path / name).read_text()))
    finished = cli("settle", *FILES)
    assert (finished.code, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert name in finished.err
    assert message in finished.err


def test_a_user_cannot_stand_in_for_the_authority(deal, tmp_path):
    save(deal, tmp_path)
    (tmp_path / "authority.pem").write_text(deal.agreement.certificates[0])
    with pytest.raises(InputError, match="a user's certificate"):
        settle_in(tmp_path)


@pytest.fixture(scope="module")
def submitted(make_deal, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    file = save(make_deal().sign(1, 2, 3), folder)
    return folder, file, settle_in(folder)


def assert_verdict_or_input_error(folder, content, original):
    (folder / "signed.json").write_bytes(content)
    try:
        settlement = settle_in(folder, at=original.at)
    except InputError:
        return
    assert settlement == original or settlement.verdict == "refused"


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
) | st.datetimes().map(lambda moment: moment.isoformat() + "-23:00")


@settings(max_examples=200)
@given(data=st.data())
def test_any_value_anywhere_gets_a_verdict_or_an_input_error(submitted, data):
    folder, file, original = submitted
    file = copy.deepcopy(file)
    holder = data.draw(st.sampled_from([file, file["certificates"], file["signatures"], second(file)]))
    key = data.draw(st.sampled_from([*holder, "\ud800"] if isinstance(holder, dict) else range(len(holder))))
    holder[key] = data.draw(json_values)
    assert_verdict_or_input_error(folder, json.dumps(file).encode(), original)


@settings(max_examples=200)
@given(start=st.floats(0, 1), length=st.integers(0, 4), noise=st.binary(max_size=4) | st.just(b"A"))
def test_any_bytes_anywhere_get_a_verdict_or_an_input_error(submitted, start, length, noise):
    folder, file, original = submitted
    content = json.dumps(file).encode()
    cut = int(start * len(content))
    assert_verdict_or_input_error(folder, content[:cut] + noise + content[cut + length :], original)


@pytest.mark.parametrize(
    "typed",
    [
        "2030-01-31T14:00:00Z",
        "2030-01-31 14:00 utc",
        "2030/1/31 16:00 UTC+2",
        "31.01.2030 15:00 +01:00",
        "1/31/2030 2pm GMT",
        "January 31st, 2030 at 9 am -0500",
        "Thu Jan 31 14:00:00 UTC 2030",
    ],
)
def test_dates_as_people_type_them(typed):
    assert parse_moment(typed) == datetime(2030, 1, 31, 14, tzinfo=UTC)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("01/02/2030", "write 2030-01-02 or 2030-02-01"),
        ("13.1.30", "year is ambiguous"),
        ("14:00", "is missing"),
        ("Jan 2030", "is missing"),
        ("2030-01-31 14:00 CST", "CST is ambiguous"),
        ("2030-02-30", "not a date"),
        ("+5", "unit"),
        ("soon", "not a date"),
    ],
)
def test_an_ambiguous_date_is_refused(typed, cause):
    with pytest.raises(InputError, match=cause):
        parse_moment(typed)


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the zone cannot be set")
def test_a_date_without_a_zone_is_local_time():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        try:
            assert parse_moment("2030-07-01") == datetime(2030, 6, 30, 22, tzinfo=UTC)
            with pytest.raises(InputError, match="clocks change"):
                parse_moment("2030-10-27 02:30")
        finally:
            patch.undo()
            time.tzset()


def test_a_contract_saved_in_format_1_still_settles(cli):
    files = ("--contract", SAVED / "contract.txt", "--authority", SAVED / "authority.pem")
    finished = cli("settle", SAVED / "user-1.json", *files, "--at", "2026-12-26 00:00 UTC", "--json")
    assert (finished.code, finished.json["level"]) == (0, 6)
    assert finished.json["holds_until"] == "2026-12-26T09:51:10Z"
    later = cli("settle", SAVED / "user-1.json", *files, "--at", "2027-06-30", "--json")
    assert (later.code, later.json["verdict"]) == (1, "expired")
