"""Contracts that are prolonged by hash chains: the parties, the file, and its settlement."""

import hashlib
import json
import re
from dataclasses import replace
from datetime import timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization

import icssim
from icssim.realcrypto.contract.certificates import RefusalError
from icssim.realcrypto.parties.chain_party import ChainParty


def prolong(deal, *levels):
    for level in levels:
        for party in deal.parties:
            party.create(level)
        released = [party.release([(party.user, level)], signed=level == 1)[0] for party in deal.parties]
        for party in deal.parties:
            for link in released:
                if link.signer != party.user:
                    take(party, link)
    return deal


def take(party, link):
    party.receive([link])
    if link.signature:
        party.verify(link.signer)
    party.check_link(link.signer, link.level)


@pytest.fixture
def deal(make_deal):
    return make_deal(kind=ChainParty)


def document_of(party):
    return json.loads(party.conclude().to_json())


def settle(deal, document, folder, **keys):
    (folder / "deal.txt").write_bytes(deal.text)
    (folder / "authority.pem").write_text(deal.authority.certificate)
    (folder / "signed.json").write_text(json.dumps(document))
    files = {"contract": folder / "deal.txt", "authority": folder / "authority.pem"}
    return icssim.settle(folder / "signed.json", **files, **keys)


def test_the_chain_and_its_signature_cover_the_documented_bytes(make_deal):
    deal = prolong(make_deal(2, "ed25519", ChainParty), 1, 2, 3)
    entry = document_of(deal.parties[0])["signatures"][1]
    certificates = [x509.load_pem_x509_certificate(pem.encode()) for pem in deal.agreement.certificates]
    ders = [certificate.public_bytes(serialization.Encoding.DER) for certificate in certificates]
    terms = hashlib.sha256(
        b"icssim chain terms\0\0\2"
        + hashlib.sha256(deal.text).digest()
        + hashlib.sha256(b"".join(hashlib.sha256(der).digest() for der in ders)).digest()
        + bytes([0, 0, 0, 3])
        + b"".join((int(expiry.timestamp()) * 1000).to_bytes(8, "big") for expiry in deal.expiries)
    ).digest()
    assert re.fullmatch("[0-9a-f]{64}", entry["link"])
    link = bytes.fromhex(entry["link"])
    for level in (3, 2):
        step = b"\2" + terms[:16] + bytes([0, 2, 0, 0, 0, level]) + link
        assert len(step) == 55
        link = hashlib.sha256(step).digest()
    statement = b"icssim chain signature\0\0\2" + terms + bytes([0, 0, 0, 2]) + link
    certificates[1].public_key().verify(bytes.fromhex(entry["signature"]), statement)


def test_each_party_signs_once(deal, tmp_path):
    party = prolong(deal, 1, 2, 3).parties[0]
    assert (party.sign_calls, party.verify_calls, party.hash_calls) == (1, 2, 2 + 2 * 2)
    verdict = settle(deal, document_of(party), tmp_path)
    assert (verdict.verdict, verdict.level, verdict.holds_until) == ("valid", 3, deal.expiries[2])
    later = deal.expiries[2] + timedelta(seconds=1)
    assert settle(deal, document_of(party), tmp_path, at=later).verdict == "expired"


def test_each_contract_has_a_fresh_secret(deal):
    links = set()
    for _ in range(2):
        for party in deal.parties:
            party.start_over(deal.agreement.contract_sha256)
        links |= {entry["link"] for entry in document_of(prolong(deal, 1, 2, 3).parties[0])["signatures"]}
    assert len(links) == 6


def test_an_incomplete_contract_blames_no_one_and_keeps_her_higher_links_secret(deal, tmp_path):
    document = document_of(prolong(deal, 1, 2).parties[0])
    assert [entry["level"] for entry in document["signatures"]] == [2, 2, 2]
    verdict = settle(deal, document, tmp_path)
    assert (verdict.verdict, verdict.level, verdict.holds_until) == ("incomplete", 2, deal.expiries[1])
    assert "user" not in verdict.reason
    assert deal.parties[0].release([(1, 3)])[0].value.hex() not in json.dumps(document)


def flipped(text):
    return text[:-1] + ("0" if text[-1] != "0" else "1")


def of_another_contract(deal):
    other = ChainParty(2, deal.keys[1], replace(deal.agreement, contract_sha256=bytes(32)))
    other.create(1)
    return other.release([(2, 1)], signed=1)[0]


CHANGES = {
    "a changed link": lambda entry, *_: {"link": flipped(entry["link"])},
    "a longer link": lambda entry, *_: {"link": entry["link"] + "00"},
    "no link": lambda *_: {"link": ""},
    "a changed signature": lambda entry, *_: {"signature": flipped(entry["signature"])},
    "a higher level": lambda *_: {"level": 3},
    "a lower level": lambda *_: {"level": 1},
    "level 0": lambda *_: {"level": 0},
    "an endless level": lambda *_: {"level": 2**32 - 1},
    "another signer's link": lambda _, document, __: {"link": document["signatures"][2]["link"]},
    "another signer's chain": lambda _, document, __: document["signatures"][2] | {"signer": 2},
    "another contract's chain": lambda _, __, link: {
        "level": 1,
        "link": link.value.hex(),
        "signature": link.signature.hex(),
    },
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_false_link_is_refused(deal, tmp_path, change):
    document = document_of(prolong(deal, 1, 2).parties[0])
    entry = document["signatures"][1]
    entry |= CHANGES[change](entry, document, of_another_contract(deal))
    verdict = settle(deal, document, tmp_path)
    assert (verdict.verdict, verdict.level) == ("refused", None)


@pytest.mark.parametrize(
    "change",
    [
        lambda document: {"expiries": [*document["expiries"][:2], "2090-01-01T00:00:00Z"]},
        lambda document: {"expiries": document["expiries"][:2], "prolongations": 2},
        lambda document: {"prolongations": 2},
        lambda document: {"signatures": document["signatures"][:2]},
        lambda document: {
            "signatures": document["signatures"][:2],
            "certificates": document["certificates"][:2],
        },
    ],
)
def test_changed_terms_are_refused(deal, tmp_path, change):
    document = document_of(prolong(deal, 1, 2).parties[0])
    assert settle(deal, document | change(document), tmp_path).verdict == "refused"


@pytest.mark.parametrize(
    "fault",
    [
        lambda link, _: link._replace(value=bytes(32)),
        lambda link, _: link._replace(value=link.value + b"\0"),
        lambda link, _: link._replace(level=3),
        lambda link, _: link._replace(level=4),
        lambda link, _: link._replace(signer=3),
        lambda link, deal: link._replace(value=of_another_contract(deal).value),
    ],
)
def test_after_a_false_link_she_releases_nothing_and_keeps_what_she_had(deal, fault):
    first, second, _ = prolong(deal, 1).parties
    with pytest.raises(RefusalError, match="user 1 refuses"):
        take(first, fault(second.release([(2, 2)])[0], deal))
    with pytest.raises(RefusalError):
        first.release([(1, 2)])
    assert [entry["level"] for entry in document_of(first)["signatures"]] == [1, 1, 1]


def test_she_keeps_the_fairness_rule_though_she_knows_her_whole_chain(deal):
    party = prolong(deal, 1).parties[0]
    with pytest.raises(RefusalError, match="release level 3 while she holds only level 1"):
        party.release([(1, 3)])


def test_her_first_message_may_be_of_a_higher_level_and_counts_when_she_concludes(make_deal):
    first, second = make_deal(2, kind=ChainParty).parties
    first.create(1)
    take(second, first.release([(1, 1)], signed=1)[0])
    second.create(2)
    first.receive(second.release([(2, 2)], signed=1))
    assert first.level == 0
    assert [entry["level"] for entry in document_of(first)["signatures"]] == [2, 2]
