"""The batch engine against plain SimPy, per replication, and how the work grows."""

import statistics
import tempfile

from measuring import best_of_each, plain_model, report, write_profiles
from plain_simpy import BleModel, TcpModel

from icssim.engines.planning import build_workload
from icssim.profiles.channel import Channel
from icssim.protocols.schedules import SCHEDULES
from icssim.scenario import load_scenario
from icssim.studies.outcome import evaluate
from icssim.workload.ordering import candidate_orders

REPLICATIONS, PLAIN_REPLICATIONS = 200_000, 200


def speed_up(name, target, profiles, schedule, model=None, **keys):
    """Includes building the graph, choosing the order and compiling. The baseline's rings do not close."""
    scenario = load_scenario(
        schedule=schedule,
        users=5,
        prolongations=10,
        closing=False,
        replications=REPLICATIONS,
        **profiles | keys,
    )
    model = model or plain_model(
        schedule, 5, 10, **{key: keys[key] for key in ("loss", "timeout") if key in keys}
    )
    means = {}

    def fast():
        means["icssim"] = evaluate(scenario).times.mean

    def plain():
        means["plain"] = statistics.fmean(model.run() for _ in range(PLAIN_REPLICATIONS))

    ours, theirs = best_of_each(fast, plain)
    if "timing" not in keys and abs(means["icssim"] / means["plain"] - 1) > 0.02:
        raise RuntimeError(f"the two models disagree: {means}")
    ours, theirs = ours / REPLICATIONS, theirs / PLAIN_REPLICATIONS
    report(
        name,
        theirs / ours,
        "times",
        at_least=target,
        detail=f"{ours * 1e6:.2f} us against {theirs * 1e6:,.0f} us",
    )


def links(profiles):
    """A signature with its envelope is 144 bytes: one BLE packet, or one TCP segment."""
    ble = plain_model("parallelized", 5, 10, kind=BleModel, interval=50, air_ms=0.676 + 124 * 0.008)
    speed_up("BLE with connection events, parallelized", 300, profiles, "parallelized", ble, channel="ble-1m")
    link = {"type": "ip", "rate": "10 Mbit/s", "rtt": 80, "connected": True}
    lossy = Channel.model_validate({"name": "tcp", "link": link, "loss": 0.05})
    tcp = plain_model("parallelized", 5, 10, kind=TcpModel, round_trip=80, wire_ms=196 * 8e-4, loss=0.05)
    speed_up("TCP with 5% loss, parallelized", 200, profiles, "parallelized", tcp, channel=lossy)


def growth(profiles):
    def scenario(prolongations):
        return load_scenario(
            schedule="parallelized", users=5, prolongations=prolongations, replications=20_000, **profiles
        )

    small, large = scenario(30), scenario(300)
    short, long = best_of_each(*(lambda each=each: evaluate(each).times for each in (small, large)))
    report("Ten times the prolongations", long / short, "times", at_most=12)
    short, long = best_of_each(
        *(lambda each=each: candidate_orders(each) for each in map(build_workload, (small, large)))
    )
    report("Ordering ten times the tasks", long / short, "times", at_most=15)


def main():
    with tempfile.TemporaryDirectory() as folder:
        profiles = write_profiles(folder)
        for schedule in SCHEDULES:
            speed_up(f"Lockstep, {schedule}", 1000 if schedule == "parallelized" else 300, profiles, schedule)
        for schedule in SCHEDULES:
            speed_up(f"Overlapped, {schedule}", 200, profiles, schedule, timing="overlapped")
        speed_up("5% loss, parallelized", 100, profiles, "parallelized", loss=0.05, timeout=1000)
        links(profiles)
        growth(profiles)


if __name__ == "__main__":
    main()
