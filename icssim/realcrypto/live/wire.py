"""Messages between the processes of a live run: a line of JSON each, over TCP on 127.0.0.1."""

import hmac
import json
import socket
from contextlib import suppress
from typing import Any

HOST = "127.0.0.1"
ANSWER_TIMEOUT_S = 5.0
"""A party that takes longer over one task has died. The slowest signature takes some milliseconds."""

_LONGEST_MESSAGE = 2**22
_GREETING_TIMEOUT_S = 2.0

Message = dict[str, Any]


class Line:
    """A connection. Every message is answered before the next is sent, so `select` misses none."""

    def __init__(self, connection: socket.socket) -> None:
        # Nagle's algorithm would hold small messages back for longer than the round trips under test.
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.socket = connection
        self._reader = connection.makefile("rb")

    def fileno(self) -> int:
        return self.socket.fileno()

    def send(self, **message: Any) -> None:
        self.socket.sendall(json.dumps(message).encode() + b"\n")

    def receive(self) -> Message:
        """Raises OSError if the other side has gone, or does not speak this protocol."""
        with suppress(ValueError, RecursionError):
            if isinstance(message := json.loads(self._reader.readline(_LONGEST_MESSAGE)), dict):
                return message
        raise ConnectionError("the connection was closed")

    def close(self) -> None:
        self._reader.close()
        self.socket.close()


def listen() -> socket.socket:
    return socket.create_server((HOST, 0))


def connect(port: int, token: str, name: str) -> Line:
    line = Line(socket.create_connection((HOST, port), ANSWER_TIMEOUT_S))
    line.send(token=token, name=name)
    return line


def accept(listener: socket.socket, token: str) -> tuple[str, Line] | None:
    """The next caller's name and line, if she knows this run's token. Any local program can call."""
    line = Line(listener.accept()[0])
    with suppress(OSError):
        line.socket.settimeout(_GREETING_TIMEOUT_S)
        greeting = line.receive()
        if hmac.compare_digest(ascii(greeting.get("token")), ascii(token)):
            line.socket.settimeout(ANSWER_TIMEOUT_S)
            return greeting["name"], line
    line.close()
    return None
