"""Group key agreement, after Limmer, Dressler and Gonzalez, written as steps.

Members are numbered from 1. A newcomer gets the next number, and it is the last member who leaves.
Every sequence ends with one message that distributes the group key.
"""

from typing import Literal, get_args

from icssim.protocols.steps import Steps

Protocol = Literal["ake1", "tgdh", "llk", "mti-a0"]
Event = Literal["setup", "join", "leave"]
PROTOCOLS: tuple[Protocol, ...] = get_args(Protocol)
MULTIPLY = "multiply"
GROUP_KEY_BYTES = 32
_POINT = "public-key"


def party_count(users: int, event: Event) -> int:
    return users + (event == "join")


def key_agreement_steps(protocol: str, event: Event, users: int) -> Steps:
    """`users` is the size of the group before the event."""
    steps = Steps()
    members = list(range(1, users + {"setup": 0, "join": 1, "leave": -1}[event] + 1))
    if protocol == "ake1":
        sender, after = _ake1(steps, event, members)
    elif protocol == "tgdh":
        levels = (users - 1 if event == "setup" else users).bit_length()
        sender, after = _tgdh(steps, members, levels)
    else:
        peers = {"setup": members[1:], "join": members[-1:], "leave": []}[event]
        sender, after = _centralised(steps, peers, per_reply=1 if protocol == "llk" else 2)
    steps.send(sender, [member for member in members if member != sender], bytes=GROUP_KEY_BYTES, after=after)
    return steps


def _ake1(steps: Steps, event: Event, members: list[int]) -> tuple[int, list[str]]:
    *others, controller = members
    forwarders = {"setup": others, "join": others[-1:], "leave": []}[event]
    for member in forwarders:
        steps.do(member, MULTIPLY, times=member)
        steps.do(member, "create")
        steps.send(member, member + 1, carries=[_POINT] * member + ["signature"])
        steps.do(member + 1, "verify")
    steps.do(controller, MULTIPLY, times=len(others))
    steps.do(controller, "create")
    broadcast = steps.send(controller, others, carries=[_POINT] * len(others) + ["signature"])
    steps.do(controller, MULTIPLY)
    keys = []
    for member in others:
        steps.do(member, "verify", after=broadcast)
        keys.append(steps.do(member, MULTIPLY))
    return others[0], keys[:1]


def _tgdh(steps: Steps, members: list[int], levels: int) -> tuple[int, list[str]]:
    """Sibling subtrees swap blinded keys, level by level. A level beyond the tree repeats its root."""
    depth = (len(members) - 1).bit_length()
    derived: dict[int, list[str]] = {member: [] for member in members}
    for level in range(levels):
        size = 2 ** min(level, depth - 1)
        messages = []
        for start in range(0, len(members) - size, 2 * size):
            left, right = members[start : start + size], members[start + size : start + 2 * size]
            for (sponsor, *_), receivers in ((left, right), (right, left)):
                steps.do(sponsor, MULTIPLY, after=derived[sponsor])
                steps.do(sponsor, "create")
                messages.append((steps.send(sponsor, receivers, carries=[_POINT, "signature"]), receivers))
        for message, receivers in messages:
            for member in receivers:
                steps.do(member, "verify", after=[message, *derived[member]])
                derived[member] = [steps.do(member, MULTIPLY)]
    # The key comes from the side that hears last, so that it never goes out before it can be read.
    sender = members[-1] if levels == depth else members[0]
    return sender, derived[sender]


def _centralised(steps: Steps, peers: list[int], per_reply: int) -> tuple[int, list[str]]:
    manager = 1
    offers, replies = [], []
    for peer in peers:
        steps.do(manager, MULTIPLY, after=[])
        offers.append(steps.send(manager, peer, carries=_POINT))
    for peer, offer in zip(peers, offers, strict=True):
        steps.do(peer, MULTIPLY, after=offer)
        replies.append(steps.send(peer, manager, carries=_POINT))
    keys = []
    for peer, reply in zip(peers, replies, strict=True):
        steps.do(peer, MULTIPLY, after=reply)
        keys.append(steps.do(manager, MULTIPLY, times=per_reply, after=reply))
    return manager, keys
