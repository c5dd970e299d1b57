"""Small profiles and scenarios for tests."""

from hypothesis import strategies as st

from icssim.engines.planning import build_workload
from icssim.profiles.channel import Channel
from icssim.profiles.device import Device
from icssim.protocols.orders import ORDERS
from icssim.protocols.schedules import SCHEDULES, allows
from icssim.scenario import load_scenario

WINDOW = {
    "type": "lora",
    "spreading_factor": 7,
    "bandwidth": "125 kHz",
    "coding_rate": "4/5",
    "payload_bytes": 242,
    "duty_cycle": "1%",
}
RESTING = WINDOW | {"duty_rule": "rest"}


def device(create=360, verify=29, *, name="phone", algorithm="rsa-1024", power=None, **operations):
    times = {algorithm: {"create": create, "verify": verify, **operations}}
    return Device.model_validate({"name": name, "power": power or {}, "states": {"idle": times}})


def channel(rtt=None, **keys):
    return Channel.model_validate({"name": "link", "rtt": rtt, **keys})


def linear(latency, per_byte, **keys):
    return channel(link={"type": "linear", "latency": latency, "per_byte": per_byte}, **keys)


def workload_of(**keys):
    return build_workload(load_scenario(**keys))


def timeline(result):
    return [tuple(row) for row in result.trace[["kind", "start_ms", "end_ms", "user"]].to_numpy()]


lengths = st.integers(1, 3000)
durations = st.one_of(
    lengths,
    lengths.map(lambda mean: {"mean": mean, "sd": mean / 3}),
    st.lists(lengths, min_size=2, max_size=4).map(lambda samples: {"samples": samples}),
)


@st.composite
def signings(draw, durations=durations):
    """The keys of a contract signing among unequal devices."""
    schedule = draw(st.sampled_from(SCHEDULES))
    return {
        "schedule": schedule,
        "order": draw(st.sampled_from([order for order in ORDERS if allows(schedule, order)])),
        "prolongations": draw(st.integers(1, 5)),
        "devices": [
            device(draw(durations), draw(durations), keygen=50) for _ in range(draw(st.integers(2, 5)))
        ],
        "channel": channel(draw(durations)),
        "closing": draw(st.booleans()),
        "timing": draw(st.sampled_from(["lockstep", "overlapped"])),
        "seed": draw(st.integers(0, 1000)),
        "replications": 3,
    }
