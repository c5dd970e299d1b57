"""Means from under an operating system get a range of speed, and other times get none."""

import pytest

from icssim import list_profiles
from icssim.profiles.catalogue import load_profile

OPENSSL = """\
                              sign    verify    sign/s verify/s
 253 bits EdDSA (Ed25519)   0.0000s   0.0001s  40000.0  10000.0
"""
LIBOQS = """\
Operation  | Iterations | Total time (s) | Time (us): mean | pop. stdev | CPU cycles: mean | pop. stdev
ML-DSA-44  |            |                |                 |            |                  |
verify     |       6000 |          3.000 |         500.000 |      5.000 |          1500000 |      15000
"""
BORINGSSL = "Did 2000 RSA 2048 signing operations in 1000000us (2000.0 ops/sec)\n"
GO = "BenchmarkEd25519Sign-8   50000   20000 ns/op\n"
JMH = "Benchmark  Mode  Cnt  Score   Error  Units\nBench.ed25519Sign  avgt    5  0.500 ± 0.010  ms/op\n"
WOLFCRYPT = "RSA     2048   public       100 ops took 1.000 sec, avg 10.000 ms, 100.000 ops/sec\n"
MBEDTLS = "  ECDSA-secp256r1          :     300 ms/sign\n"
TABLE = "algorithm,operation,time_ms\necdsa-256,sign,2.5\n"
SAMPLES = TABLE + "ecdsa-256,sign,2.6\necdsa-256,sign,2.7\n"


@pytest.mark.parametrize(
    "files", [[OPENSSL], [LIBOQS], [BORINGSSL], [GO], [JMH], [SAMPLES, OPENSSL], [GO, WOLFCRYPT]]
)
def test_means_from_under_an_operating_system_get_the_bundled_range(imported, tmp_path, files):
    imported(*files)
    assert load_profile(tmp_path / "out.yaml").uncertain == load_profile("raspberry-pi-4").uncertain != {}


@pytest.mark.parametrize("files", [[WOLFCRYPT], [MBEDTLS], [TABLE], [SAMPLES], [SAMPLES, WOLFCRYPT]])
def test_other_times_get_none(imported, tmp_path, files):
    imported(*files)
    assert "uncertain" not in (tmp_path / "out.yaml").read_text()


def test_of_the_bundled_devices_only_means_under_an_operating_system_have_it():
    devices = map(load_profile, list_profiles().query("kind == 'device'")["name"])
    ranges = {device.name: device.uncertain["speed"].range for device in devices if device.uncertain}
    names = ("phone-big", "phone-little", "laptop-m3", "raspberry-pi-4", "raspberry-pi-b")
    assert ranges == dict.fromkeys(names, "0.7..1")
