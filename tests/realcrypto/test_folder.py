"""A live run never costs the deal that its folder already holds."""

import shutil
from pathlib import Path

import pytest
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import mldsa

import icssim
from icssim.realcrypto.live import processes, rehearsal

SAVED = Path(__file__).parents[1] / "saved" / "contract-1"
QUICK = {"users": 2, "prolongations": 1, "rtt": 0}


@pytest.fixture(autouse=True)
def earlier_deal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rehearsal, "_TRANSFERS_WANTED", 1)
    shutil.copytree(SAVED, "out")
    shutil.copy("out/user-1.json", "out/user-7.json")


def contents(folder):
    paths = set(Path(folder).iterdir()) - {Path(folder, ".authority.pem.lock")}
    return {path.name: path.is_file() and path.read_bytes() for path in paths}


def test_each_earlier_deal_is_kept_whole():
    before = contents("out")
    first = icssim.live("out/contract.txt", "out", **QUICK)
    icssim.live("out/contract.txt", "out", **QUICK)
    assert contents("out/earlier-1") == {
        name: before[name] for name in ("authority.pem", "user-1.json", "user-7.json")
    }
    assert "earlier-1" in first.notes[-1]
    assert not Path("out/user-7.json").exists()
    for folder in ("out", "out/earlier-2"):
        signed, authority = f"{folder}/user-2.json", f"{folder}/authority.pem"
        assert icssim.settle(signed, contract="out/contract.txt", authority=authority).valid


def test_if_one_party_cannot_save_the_folder_stays_as_it_was(monkeypatch):
    before, agree = contents("out"), processes.Group.agree

    def with_a_bad_place(self, digest, expiries, paths):
        agree(self, digest, expiries, paths and [paths[0], Path("out/contract.txt/user-2.json")])

    monkeypatch.setattr(processes.Group, "agree", with_a_bad_place)
    with pytest.raises(icssim.InputError, match="cannot be written"):
        icssim.live("out/contract.txt", "out", **QUICK)
    assert contents("out") == before


def test_an_interruption_before_anything_is_signed_leaves_the_folder_as_it_was(monkeypatch):
    before, agree = contents("out"), processes.Group.agree

    def interrupted(self, digest, expiries, paths):
        if paths:
            raise KeyboardInterrupt
        agree(self, digest, expiries, paths)

    monkeypatch.setattr(processes.Group, "agree", interrupted)
    with pytest.raises(KeyboardInterrupt):
        icssim.live("out/contract.txt", "out", **QUICK)
    assert contents("out") == before


def test_a_second_run_into_a_folder_in_use_is_refused():
    def second_run(_):
        with pytest.raises(icssim.InputError, match="another live run"):
            icssim.live("out/contract.txt", "out", **QUICK)

    assert icssim.live("out/contract.txt", "out", **QUICK, on_prediction=second_run).completed


def test_a_folder_that_cannot_be_made_is_refused_before_any_party_starts(monkeypatch):
    monkeypatch.delattr(processes.Group, "start")
    with pytest.raises(icssim.InputError, match="cannot be written"):
        icssim.live("out/contract.txt", "out/contract.txt/below", **QUICK)


def test_a_library_that_cannot_certify_the_key_says_so_and_changes_nothing(monkeypatch):
    before, public_key = contents("out"), x509.CertificateBuilder.public_key

    def as_in_version_48(builder, key):
        if isinstance(key, mldsa.MLDSA44PublicKey):
            raise TypeError("Expecting one of DSAPublicKey, RSAPublicKey, ...")
        return public_key(builder, key)

    monkeypatch.setattr(x509.CertificateBuilder, "public_key", as_in_version_48)
    with pytest.raises(icssim.InputError, match="cannot certify a key of ml-dsa-44"):
        icssim.live("out/contract.txt", "out", **QUICK, algorithm="ml-dsa-44")
    assert contents("out") == before
