"""The processes of a live run: starting them, certifying them, and making sure that they end."""

import json
import os
import secrets
import select
import socket
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

from icssim.base.errors import InputError
from icssim.realcrypto.contract.certificates import Authority
from icssim.realcrypto.live import wire
from icssim.realcrypto.live.wire import Line, Message
from icssim.signers import PublicKey

_START_TIMEOUT_S = 180.0  # finding DSA's parameters or RSA's primes can take that long on shared cores
_END_TIMEOUT_S = 3.0
_POLL_S = 0.1


class HaltError(RuntimeError):
    """A party has died or refuses to go on, so the run cannot be completed."""


def lost(user: int) -> HaltError:
    return HaltError(f"user {user} has died or stopped answering")


class Group:
    """A process a party. Leaving the `with` block ends them all, within seconds."""

    def __init__(self, users: int, chained: bool = False) -> None:
        self.chained = chained
        self.users = range(1, users + 1)
        self.processes: dict[int, subprocess.Popen[bytes]] = {}
        self.cores: dict[int, Line] = {}
        self.radios: dict[int, Line] = {}
        self.conclusions: dict[int, Message] = {}
        """What each party that could save her contract has said on leaving."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self._collect()
        finally:
            for process in self.processes.values():
                process.kill()
            for process in self.processes.values():
                process.wait()
            for line in (*self.cores.values(), *self.radios.values()):
                line.close()

    def start(self, algorithm: str, authority: Authority) -> None:
        """Each party makes a key, has it certified, and connects to every other."""
        token = secrets.token_hex()
        with wire.listen() as listener:
            for user in self.users:
                self._spawn(user, listener.getsockname()[1], token)
            self._await_calls(listener, token)
        enrolled = self._ask([{"do": "enrol", "algorithm": algorithm}] * len(self.users), _START_TIMEOUT_S)
        self._authority = authority.certificate
        self._certificates = [
            authority.issue(user, PublicKey.from_der(bytes.fromhex(answer["public_key"])))
            for user, answer in enumerate(enrolled, 1)
        ]
        self._ask([{"do": "meet", "ports": [answer["port"] for answer in enrolled]}] * len(self.users))

    def agree(self, contract_sha256: bytes, expiries: Sequence[int], paths: Sequence[Path] | None) -> None:
        """Begin a contract. With `paths`, each party saves hers there when she leaves."""
        order = {
            "do": "agree",
            "contract": contract_sha256.hex(),
            "authority": self._authority,
            "certificates": self._certificates,
            "expiries": list(expiries),
            "chained": self.chained,
        }
        self._ask([order | {"path": str(paths[user - 1]) if paths else None} for user in self.users])

    @staticmethod
    def tell(user: int, line: Line, order: Message) -> None:
        try:
            line.send(**order)
        except OSError:
            raise lost(user) from None

    def hear(self, user: int, line: Line) -> Message:
        try:
            answer = line.receive()
        except OSError:
            raise lost(user) from None
        if "concluded" in answer:  # she was told to end, by someone else
            self.conclusions[user] = answer["concluded"]
            raise lost(user)
        if "lost" in answer:
            raise lost(answer["lost"])
        if "refusal" in answer:
            raise HaltError(answer["refusal"])
        if "error" in answer:
            raise InputError(answer["error"])
        return answer

    def _spawn(self, user: int, port: int, token: str) -> None:
        # A session of her own keeps Ctrl-C from her: she is told, and has time to save her contract.
        process = self.processes[user] = subprocess.Popen(
            [sys.executable, "-P", "-m", "icssim.realcrypto.live.party_process", f"user-{user}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,
        )
        assert process.stdin is not None
        with suppress(BrokenPipeError), process.stdin:
            process.stdin.write(json.dumps({"user": user, "port": port, "token": token}).encode())

    def _await_calls(self, listener: socket.socket, token: str) -> None:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while missing := [user for user in self.users if user not in self.cores or user not in self.radios]:
            for user in missing:
                if self.processes[user].poll() is not None or time.monotonic() > deadline:
                    raise lost(user)
            if select.select([listener], [], [], _POLL_S)[0] and (caller := wire.accept(listener, token)):
                part, number = caller[0].split()
                (self.cores if part == "core" else self.radios)[int(number)] = caller[1]

    def _ask(self, orders: Sequence[Message], timeout_s: float = 2 * wire.ANSWER_TIMEOUT_S) -> list[Message]:
        for user, order in enumerate(orders, 1):
            self.tell(user, self.cores[user], order)
        deadline, answers = time.monotonic() + timeout_s, {}
        waiting = {line: user for user, line in self.cores.items()}
        while waiting:
            ready = select.select(list(waiting), [], [], max(0, deadline - time.monotonic()))[0]
            if not ready:
                raise lost(min(waiting.values()))
            for line in ready:
                user = waiting.pop(line)
                answers[user] = self.hear(user, line)
        return [answers[user] for user in self.users]

    def _collect(self) -> None:
        """Close each core's line, which tells a party to save her contract, and wait for her word."""
        for line in self.cores.values():
            with suppress(OSError):
                line.socket.shutdown(socket.SHUT_WR)
        deadline = time.monotonic() + _END_TIMEOUT_S
        for user, line in sorted(self.cores.items()):
            with suppress(OSError):
                line.socket.settimeout(max(_POLL_S, deadline - time.monotonic()))
                while "concluded" not in (answer := line.receive()):
                    pass
                self.conclusions[user] = answer["concluded"]
