"""How near `search` comes to the best schedules known. Give row numbers, from 1, to run only those."""

import csv
import statistics
import sys
import time
from pathlib import Path

import icssim
from icssim.profiles.device import Device

MOST_MEDIAN, MOST_WORST = 0.02, 0.08


def device(create_ms: str, verify_ms: str) -> Device:
    times = {"create": create_ms, "verify": verify_ms}
    return Device.model_validate({"name": "given", "states": {"idle": {"rsa-1024": times}}})


def main() -> None:
    with Path(__file__).with_name("best-schedules.csv").open(encoding="utf-8") as file:
        rows = dict(enumerate(csv.DictReader(file), 1))
    excesses = []
    print("row  users  levels  found (ms)  best known (ms)  above it    gain  CPU (s)")
    for number in map(int, sys.argv[1:]) if sys.argv[1:] else rows:
        row, start = rows[number], time.process_time()
        devices = list(map(device, row["create_ms"].split(), row["verify_ms"].split()))
        found = icssim.search(devices=devices, rtt=row["rtt_ms"], prolongations=row["prolongations"])
        found_ms, known_ms = found.time_ms["mean"], float(row["best_known_ms"])
        excesses.append(found_ms / known_ms - 1)
        print(
            f"{number:3}  {len(devices):5}  {row['prolongations']:>6}  {found_ms:10,.0f}  {known_ms:15,.0f}  "
            f"{excesses[-1]:8.1%}  {found.gain:6.1%}  {time.process_time() - start:7.1f}",
            flush=True,
        )
    median, worst = statistics.median(excesses), max(excesses)
    print(f"Above the best known: a median of {median:.1%}, and {worst:.1%} at worst")
    if median > MOST_MEDIAN or worst > MOST_WORST:
        sys.exit(f"The aim is at most {MOST_MEDIAN:.0%} and {MOST_WORST:.0%}.")


if __name__ == "__main__":
    main()
