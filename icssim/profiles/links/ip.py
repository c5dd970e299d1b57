"""An IP network, with TCP or UDP."""

from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from icssim.base.documents import AnyCase, BadKeyError, key_of
from icssim.base.errors import InputError
from icssim.base.notes import Note
from icssim.base.units import parse_bit_s
from icssim.profiles.durations import Duration, shifted
from icssim.profiles.links.model import Frames, LinkModel, Losing, Sharing, Transmission, fragments
from icssim.profiles.links.route import PACKET_BYTES, TCP_HEADER_BYTES, Route
from icssim.profiles.links.tcp import Window
from icssim.profiles.links.tcp_loss import MOST_LOSS, LossyConnecting
from icssim.profiles.timing import Timing

_UDP_HEADER_BYTES = 28
_HANDSHAKE_BYTES = 60 + 60 + TCP_HEADER_BYTES  # SYN, SYN-ACK and ACK


class Ip(LinkModel):
    """IPv4 with packets of 1500 bytes, and TCP as Linux runs it by default, or UDP."""

    type: Literal["ip"]
    rate: Annotated[float, BeforeValidator(parse_bit_s, json_schema_input_type=str)] = Field(
        description="Of each sender's uplink, counting IP packets with their headers."
    )
    rtt: Timing = Field(
        description="The round trip of a small packet, as `ping` gives it. A message travels for half of a "
        "draw."
    )
    transport: Annotated[Literal["tcp", "udp"], AnyCase] = "tcp"
    connected: bool = Field(
        default=False, description="Whether the TCP connections are open before the run starts."
    )
    initial_window: int = Field(
        default=10, description="The segments that TCP may send before the first acknowledgement."
    )

    usual_sharing: ClassVar[Sharing] = "per-sender"

    @classmethod
    def expand(cls, data: Any) -> Any:
        # Before the other keys are checked, since who writes `latency` has usually left out `rtt`.
        for key in data if isinstance(data, dict) else ():
            if key_of(key) == "latency" and data[key] is not None:
                raise BadKeyError(key, "an ip link has no latency; give its round trip as `rtt`")
        return data

    @model_validator(mode="after")
    def _settings_exist(self) -> Self:
        if not 1 <= self.initial_window <= 1000:
            raise BadKeyError("initial_window", "give 1 to 1000 segments; Linux starts with 10")
        for key in ("connected", "initial_window"):
            if self.transport == "udp" and getattr(self, key) != Ip.model_fields[key].default:
                raise BadKeyError(key, "UDP has no connections and no window; remove this key, or use tcp")
        return self

    @property
    def _route(self) -> Route:
        return Route(self.rate, self.rtt.duration)

    @property
    def is_reliable(self) -> bool:
        return self.transport == "tcp"

    def transmit(self, payload: int) -> Transmission:
        header = TCP_HEADER_BYTES if self.is_reliable else _UDP_HEADER_BYTES
        full, last = fragments(payload, PACKET_BYTES - header)
        route = self._route
        packets = Frames(full, route.sending_ms(PACKET_BYTES)), Frames(1, route.sending_ms(last + header))
        return Transmission(packets, travel=route.half_trip)

    def message_rule(self, losing: Losing) -> Window | None:
        if not self.is_reliable:
            return None
        _check_loss(losing.chance)
        return Window(self._route, self.initial_window, losing.chance)

    def connecting(self, loss: float) -> Duration | None:
        if not self.is_reliable or self.connected:
            return None
        _check_loss(loss)
        sending_ms = self._route.sending_ms(_HANDSHAKE_BYTES)
        if loss:
            return LossyConnecting(self._route, sending_ms, loss)
        return shifted(self.rtt.duration, sending_ms)

    def notes(self, channel: str) -> list[Note]:
        notes = []
        if self.rtt.assumed_shape:
            text = f"Round trips of {channel} are given as {self.rtt.assumed_shape}."
            notes.append(Note("assumed-shape", "links", text))
        if self.is_reliable:
            text = (
                f"TCP on {channel} follows Linux with CUBIC and TCP_NODELAY. Nagle's algorithm (a round trip "
                "and 40 ms on a second small write), BBR's pacing and full queues are left out."
            )
            notes.append(Note("tcp-left-out", "links", text))
        return notes


def _check_loss(loss: float) -> None:
    if loss > MOST_LOSS:
        raise InputError(
            f"TCP is simulated for a loss from 0% to {MOST_LOSS:.0%}, not {100 * loss:.4g}%, "
            "at which real connections break off; lower the loss"
        )
