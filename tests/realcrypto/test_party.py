import hashlib
from dataclasses import replace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import serialization

from icssim.realcrypto.contract.certificates import RefusalError
from icssim.realcrypto.parties.signature_party import SignatureParty
from icssim.signers import generate_key


def test_a_signature_covers_the_documented_bytes(make_deal):
    deal = make_deal(users=2, algorithm="ed25519").sign(1, 2)
    signature = deal.parties[1].release([(2, 2)])[0]
    certificates = [x509.load_pem_x509_certificate(pem.encode()) for pem in deal.agreement.certificates]
    ders = [certificate.public_bytes(serialization.Encoding.DER) for certificate in certificates]
    statement = (
        b"icssim contract signature\0\0\1"
        + hashlib.sha256(deal.text).digest()
        + hashlib.sha256(b"".join(hashlib.sha256(der).digest() for der in ders)).digest()
        + bytes([0, 0, 0, 3, 0, 0, 0, 2, 0, 0, 0, 2])
        + (int(deal.expiries[1].timestamp()) * 1000).to_bytes(8, "big")
    )
    assert len(statement) == 112
    certificates[1].public_key().verify(signature.value, statement)


def signature_of_user_2(deal, agreement=None, key=None):
    party = SignatureParty(2, deal.keys[1], agreement or deal.agreement)
    party._key = key or party._key
    party.create(1)
    return party.release([(2, 1)])[0]


def altered(deal):
    good = signature_of_user_2(deal)
    return good._replace(value=good.value[:-1] + bytes([good.value[-1] ^ 1]))


def among_other_parties(deal):
    stranger = deal.authority.issue(3, generate_key("ecdsa-256").public)
    certificates = (*deal.agreement.certificates[:2], stranger)
    return signature_of_user_2(deal, replace(deal.agreement, certificates=certificates))


BAD_SIGNATURES = {
    "altered": altered,
    "forged": lambda deal: signature_of_user_2(deal, key=generate_key("ecdsa-256")),
    "another contract": lambda deal: signature_of_user_2(
        deal, replace(deal.agreement, contract_sha256=bytes(32))
    ),
    "other parties": among_other_parties,
    "another signer": lambda deal: signature_of_user_2(deal)._replace(signer=3),
    "an uncertified signer": lambda deal: signature_of_user_2(deal)._replace(signer=4),
    "a raised level": lambda deal: signature_of_user_2(deal)._replace(
        level=2, expires_unix_ms=deal.agreement.expiries_unix_ms[1]
    ),
    "a date never agreed": lambda deal: signature_of_user_2(
        deal, replace(deal.agreement, expiries_unix_ms=(1, 2, 3))
    ),
}


def take(party, signature):
    party.receive([signature])
    party.verify(signature.signer, signature.level)


@pytest.mark.parametrize("fault", BAD_SIGNATURES)
def test_after_a_bad_signature_she_releases_nothing(make_deal, fault):
    deal = make_deal()
    party = deal.parties[0]
    party.create(1)
    assert party.release([(1, 1)])
    with pytest.raises(RefusalError, match="user 1 refuses"):
        take(party, BAD_SIGNATURES[fault](deal))
    with pytest.raises(RefusalError):
        party.release([(1, 1)])
    assert [signature.signer for signature in party.conclude().signatures] == [1]


def test_a_party_of_another_authority_is_refused_before_anything_is_signed(make_deal):
    deal, other = make_deal(), make_deal()
    certificates = (*deal.agreement.certificates[:2], other.agreement.certificates[2])
    with pytest.raises(RefusalError, match="user 3 was not issued by this authority"):
        SignatureParty(1, deal.keys[0], replace(deal.agreement, certificates=certificates))


def test_she_keeps_the_fairness_rule_whatever_she_is_asked(make_deal):
    party = make_deal().sign(1).parties[0]
    party.create(2)
    party.create(3)
    assert party.release([(1, 2)])
    with pytest.raises(RefusalError, match="release level 3 while she holds only level 1"):
        party.release([(1, 3)])


def test_an_unverified_signature_does_not_raise_her_level_until_she_concludes(make_deal):
    first, second = make_deal(users=2).sign(1).parties
    second.create(2)
    first.receive(second.release([(2, 2)]))
    assert first.level == 1
    assert [signature[:2] for signature in first.conclude().signatures] == [(1, 2), (2, 2)]


def test_her_file_holds_no_signature_that_she_could_not_release(make_deal):
    party = make_deal().sign(1).parties[0]
    party.create(2)
    party.create(3)
    assert [signature[:2] for signature in party.conclude().signatures] == [(1, 1), (2, 1), (3, 1)]
