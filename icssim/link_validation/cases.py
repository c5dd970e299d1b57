"""The kinds of measurement, and how near the link models are held to each."""

from typing import NamedTuple


class Tolerance(NamedTuple):
    """Limits on the median error, on that of nine points in ten, and on the largest. `None` sets none."""

    median: float | None = None
    nine_in_ten: float | None = None
    largest: float | None = None


class Case(NamedTuple):
    """Measurements of one kind. Statistics that have no tolerance are shown all the same."""

    title: str
    source: str
    tolerances: dict[str, Tolerance]


_LINUX = "Linux 7.3 between network namespaces, measured by this project"
_PAQUIN = "Paquin, Stebila and Tamvada, Benchmarking Post-Quantum Cryptography in TLS"
_RADIOS = "Scottapotamas/embedded-wireless-latency-eval"
_TELEOP = "teleop-bench/BLE-bench-pub"
_LOSSLESS = {"min": Tolerance(median=0.01, nine_in_ten=0.05)}
_RADIO = dict.fromkeys(("median", "p95"), Tolerance(largest=0.1))

CASES = {
    "udp": Case("UDP", _LINUX, _LOSSLESS),
    "tcp-new": Case("TCP, new connection", _LINUX, _LOSSLESS),
    "tcp-again": Case("TCP, warm", _LINUX, _LOSSLESS),
    "tcp-after-idle": Case("TCP, after idling", _LINUX, _LOSSLESS),
    "tls": Case("TLS with OpenSSL", _LINUX, _LOSSLESS),
    "all-to-all": Case("TCP, all to all", _LINUX, {"min": Tolerance(median=0.03)}),
    "tcp-lossy": Case("TCP, 1 to 5% loss", _LINUX, {}),
    "paquin": Case("Paquin's TLS", _PAQUIN, {"median": Tolerance(median=0.03)}),
    "paquin-lossy": Case(
        "Paquin's TLS, 1 to 20% loss", _PAQUIN, {"p75": Tolerance(median=0.05), "p95": Tolerance(median=0.15)}
    ),
    "lora": Case("LoRa", _RADIOS, _RADIO),
    "ble-nrf52840": Case("BLE, nRF52840", _RADIOS, _RADIO),
    "ble-esp32": Case("BLE, ESP32", _RADIOS, _RADIO),
    "ieee-802154": Case("802.15.4, ESP32-C6", _RADIOS, _RADIO),
    "dtls": Case("DTLS on 802.15.4", "geonnave/edhoc-dtls-comparison", {"mean": Tolerance(largest=0.1)}),
    "ble-nrf54": Case("BLE, nRF54L15", _TELEOP, {}),
    "ble-nrf54-duplex": Case("BLE, nRF54L15, both ways", _TELEOP, {}),
    "ble-phone": Case("BLE, phone and ESP32", "zyeemzia/pqc-ble-phone", {}),
    "nfc-readers": Case("NFC transactions", "RfidResearchGroup/proxmark3", {}),
}

MISSES = {
    "ble-esp32": "The ESP32's host stack adds delays that no rule of BLE explains; `delay` is for those.",
    "ieee-802154": "The ESP32-C6 spends less on a frame than the standard's mean backoff and gaps add up to.",
    "dtls": "For DTLS, the standard's timing leaves out the stack's time, and the operations are assumed.",
}
"""Cases that are known to be past their tolerance, with the likely cause."""
