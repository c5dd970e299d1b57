"""One party of a live run, as a process of her own. Her private key is made here and stays here.

Her core and her radio each have a thread and a line to the conductor, because a transfer does not wait
for a computation. Signatures travel only on the lines between parties. Once the core's line closes, for
whatever reason, she saves what she holds and exits, so she cannot outlive the conductor.
"""

import json
import select
import signal
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from icssim.base.errors import InputError
from icssim.base.files import write_atomically
from icssim.realcrypto.contract.certificates import RefusalError
from icssim.realcrypto.contract.signed import Agreement
from icssim.realcrypto.live import wire
from icssim.realcrypto.live.wire import Line, Message
from icssim.realcrypto.parties import AnyParty, compute, new_party
from icssim.signers import generate_key

Names = list[tuple[int, int]]
"""Signatures by signer and level."""


class PartyProcess:
    party: AnyParty

    def __init__(self, user: int, port: int, token: str) -> None:
        self.user, self.token = user, token
        self.core = wire.connect(port, token, f"core {user}")
        self.radio = wire.connect(port, token, f"radio {user}")
        self.peers: dict[int, Line] = {}
        self.path: str | None = None

    def serve(self) -> None:
        orders: dict[str, Any] = {
            "enrol": self.enrol,
            "meet": self.meet,
            "agree": self.agree,
            "compute": self.compute,
        }
        self.core.socket.settimeout(None)
        try:
            while True:
                order = self.core.receive()
                self.core.send(**_answer(orders[order.pop("do")], order))
        except OSError:
            pass
        finally:
            with suppress(OSError):
                self.core.send(concluded=_answer(self.conclude, {}))

    def enrol(self, algorithm: str) -> Message:
        self.key = generate_key(algorithm)
        self.listener = wire.listen()
        return {"public_key": self.key.public.to_der().hex(), "port": self.listener.getsockname()[1]}

    def meet(self, ports: list[int]) -> Message:
        """Call the users before her, and take the calls of those after her."""
        with self.listener:
            self.listener.settimeout(wire.ANSWER_TIMEOUT_S)
            for peer, port in enumerate(ports[: self.user - 1], 1):
                self.peers[peer] = wire.connect(port, self.token, str(self.user))
            while len(self.peers) < len(ports) - 1:
                if caller := wire.accept(self.listener, self.token):
                    self.peers[int(caller[0])] = caller[1]
        threading.Thread(target=self.serve_radio, daemon=True).start()
        return {}

    def agree(
        self,
        contract: str,
        authority: str,
        certificates: list[str],
        expiries: list[int],
        chained: bool,
        path: str | None,
    ) -> Message:
        agreement = Agreement(bytes.fromhex(contract), authority, tuple(certificates), tuple(expiries))
        self.party = new_party(self.user, self.key, agreement, chained)
        self.path = path
        return {}

    def compute(self, kind: str, signatures: Names) -> Message:
        compute(self.party, kind, signatures)
        return {}

    def conclude(self) -> Message:
        if self.path is None:
            return {}
        party = self.party
        write_atomically(self.path, party.conclude().to_json())
        return {"level": party.level, "sign_calls": party.sign_calls, "verify_calls": party.verify_calls}

    def serve_radio(self) -> None:
        lines = [self.radio, *self.peers.values()]
        while lines:
            for line in select.select(lines, [], [])[0]:
                try:
                    line.send(**_answer(self.call if line is self.radio else self.take_call, line.receive()))
                except OSError:
                    lines.remove(line)

    def call(self, peers: list[int], signatures: Names, reply: Names, signed: tuple[int, int]) -> Message:
        """A broadcast is a call to each peer. `signed` is as a task's `full_signatures`."""
        outgoing = _packed(self.party.release(signatures, signed[0]))
        for peer in peers:
            try:
                self.peers[peer].send(signatures=outgoing, reply=reply, signed=signed[1])
                answer = self.peers[peer].receive()
            except OSError:
                return {"lost": peer}
            self._take(answer.pop("signatures", []))
            if answer:  # her refusal
                return answer
        return {}

    def take_call(self, signatures: list[list[Any]], reply: Names, signed: int) -> Message:
        self._take(signatures)
        return {"signatures": _packed(self.party.release(reply, signed))}

    def _take(self, packed: list[list[Any]]) -> None:
        released: Any = self.party.Released
        self.party.receive(released._make(map(_from_wire, fields)) for fields in packed)


def _answer(action: Any, arguments: Message) -> Message:
    try:
        return dict(action(**arguments))
    except RefusalError as refusal:
        return {"refusal": str(refusal)}
    except InputError as error:
        return {"error": str(error)}


def _packed(released: Sequence[tuple[Any, ...]]) -> list[list[Any]]:
    return [[field.hex() if isinstance(field, bytes) else field for field in each] for each in released]


def _from_wire(field: int | str) -> int | bytes:
    return bytes.fromhex(field) if isinstance(field, str) else field


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that she still saves her contract
    # Standard input, unlike the command line, does not show the token to other programs.
    with suppress(OSError, json.JSONDecodeError):  # the conductor has gone already
        PartyProcess(**json.load(sys.stdin)).serve()


if __name__ == "__main__":
    main()
