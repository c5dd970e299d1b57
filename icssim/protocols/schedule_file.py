"""A schedule as data: a YAML file of moves, which are checked as those of a user's function are."""

import math
import re
from typing import Annotated, Any, Self

import yaml
from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from icssim.base.documents import FORMAT, FormatVersion, Model, one_or_more, read_document
from icssim.base.errors import InputError
from icssim.base.files import PathLike
from icssim.protocols.graph import CREATE, MAX_USERS, TRANSFER, VERIFY, Graph, Signature
from icssim.protocols.priming import Priming
from icssim.protocols.schedules.own import Function
from icssim.protocols.signing import Signing
from icssim.protocols.signing_tasks import SigningTasks

_LEGEND = """\
# Each user makes her own moves, and waits only for what a move needs. '2:3' is user 2's signature of level 3.
# A `reply` comes back in the same transfer. Run it with --schedule FILE --timing overlapped.
"""


def _signature(value: object) -> Signature:
    found = re.fullmatch(r"\s*(\d{1,9})\s*:\s*(\d{1,9})\s*", str(value))
    if not found:
        raise InputError("not a signature; write SIGNER:LEVEL, such as '2:3'")
    return Signature(int(found[1]), int(found[2]))


_Signature = Annotated[Any, PlainValidator(_signature, json_schema_input_type=str), PlainSerializer(str)]
_Signatures = Annotated[tuple[_Signature, ...], one_or_more(str)]


class Move(Model):
    """A user creates, sends or verifies."""

    user: int
    create: int | None = Field(default=None, description="The level that she signs.")
    send: _Signatures = Field(default=(), description="Signatures, each as SIGNER:LEVEL.")
    to: Annotated[tuple[int, ...], one_or_more(int)] = Field(default=(), description="Who receives them.")
    reply: _Signatures = Field(default=(), description="What the one receiver gives in the same transfer.")
    verify: _Signatures = Field(default=(), description="Signatures that she has received.")

    @model_validator(mode="after")
    def _is_one_move(self) -> Self:
        if [self.create is not None, bool(self.send), bool(self.verify)].count(True) != 1:
            raise InputError("a move has one of `create`, `send` and `verify`; give each its own line")
        if bool(self.send) != bool(self.to) or (self.reply and len(self.to) != 1):
            raise InputError("`send` goes with `to`, and a `reply` needs exactly one receiver")
        return self

    def make(self, signing: Signing) -> None:
        if self.create is not None:
            signing.create(self.user, self.create)
        elif self.reply:
            signing.exchange(self.user, self.to[0], self.send, self.reply)
        elif self.send:
            signing.send(self.user, self.to, self.send)
        else:
            signing.verify(self.user, self.verify)


class ScheduleFile(Model):
    """The moves of a signing, for one number of users and of prolongations."""

    format: FormatVersion = FORMAT
    description: str | None = None
    users: Annotated[int, Field(ge=2, le=MAX_USERS)]
    prolongations: Annotated[int, Field(ge=1)]
    moves: tuple[Move, ...]

    @classmethod
    def of(cls, graph: Graph, prolongations: int, description: str) -> Self:
        """The moves that made this graph, which has a signature for each level."""
        moves: list[dict[str, Any]] = []
        for task in graph.tasks:
            if task.kind == CREATE:
                moves.append({"user": task.user, "create": task.signatures[0].level})
            elif task.kind == TRANSFER:
                moves.append(
                    {"user": task.user, "send": task.signatures, "to": task.receivers, "reply": task.reply}
                )
            elif task.kind == VERIFY:
                if moves[-1]["user"] != task.user or "verify" not in moves[-1]:
                    moves.append({"user": task.user, "verify": []})
                moves[-1]["verify"] += task.signatures
        sizes = {"users": graph.users, "prolongations": prolongations}
        return cls.model_validate({"description": description, **sizes, "moves": moves})

    def as_yaml(self) -> str:
        """The file's text, with a line for each move."""
        head = yaml.safe_dump(self.model_dump(exclude={"moves"}), sort_keys=False, width=math.inf)
        lines = []
        for move in self.moves:
            keys = move.model_dump(mode="json", exclude_defaults=True)
            if len(move.to) == 1:
                keys["to"] = move.to[0]
            lines.append(yaml.safe_dump(keys, default_flow_style=True, sort_keys=False, width=math.inf))
        return f"{head}{_LEGEND}moves:\n" + "".join(f"- {line}" for line in lines)

    def as_function(self, name: str) -> Function:
        """A schedule of this name that makes the moves."""
        return _Moves(self, name)


class _Moves:
    """Not a closure, for which an error would name a line of this module as if it were the user's."""

    def __init__(self, file: ScheduleFile, name: str) -> None:
        self._file, self.__name__ = file, name

    def __call__(self, signing: Signing) -> None:
        file, users = self._file, len(signing.users)
        if (users, signing.prolongations) != (file.users, file.prolongations):
            raise InputError(
                f"is for {file.users} users and {file.prolongations} prolongations, not {users} and "
                f"{signing.prolongations}; give those, or search again"
            )
        for move in file.moves:
            move.make(signing)


def read_schedule(path: PathLike) -> ScheduleFile:
    """A move that is impossible or unfair is refused, with its line."""
    document = read_document(path)
    schedule = document.parse(ScheduleFile)
    signing = Signing(SigningTasks(Priming(schedule.users), schedule.prolongations))
    for index, move in enumerate(schedule.moves):
        try:
            move.make(signing)
        except InputError as error:
            raise document.error(("moves", index), str(error)) from None
    return schedule
