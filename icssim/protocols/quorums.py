"""Any t of n signers, written as steps. User 1 is the coordinator, and the others are the signers."""

import math
from fractions import Fraction
from typing import Literal, get_args

from icssim.base.algorithms import lookup
from icssim.base.errors import InputError
from icssim.protocols.graph import CREATE, VERIFY
from icssim.protocols.steps import CHOSEN, EVERYONE, Steps

Protocol = Literal["frost", "multisig"]
PROTOCOLS: tuple[Protocol, ...] = get_args(Protocol)
COORDINATOR = 1
MESSAGE_BYTES = 32
"""What is signed is a hash, unless `steps.message_bytes` says otherwise."""


def threshold_of(given: object, signers: int) -> int:
    """A number as it is, a share such as 2/3 or 60% to the nearest signer, and by default a majority."""
    if given is None:
        return signers // 2 + 1
    text = str(given).replace(" ", "")
    if text.isdecimal():
        if not 1 <= int(text) <= signers:
            raise InputError(f"there are {signers} signers beside the coordinator; give from 1 to {signers}")
        return int(text)
    try:
        share = Fraction(text[:20].removesuffix("%").replace("e", "?")) / (100 if text.endswith("%") else 1)
    except (ValueError, ZeroDivisionError):
        share = Fraction(0)
    if not 0 < share <= 1:
        raise InputError("expected a number of signers, or a share of them such as 2/3 or 60%")
    return max(math.floor(share * signers + Fraction(1, 2)), 1)


def frost(users: int, threshold: int, message_bytes: int, algorithm: str) -> Steps:
    """The two rounds of RFC 9591, which the coordinator starts with an empty request."""
    scalar, point = _encodings(algorithm)
    steps, signers = Steps(), range(COORDINATOR + 1, users + 1)
    request = steps.send(COORDINATOR, EVERYONE, bytes=0)
    commitments = []
    for signer in signers:
        steps.do(signer, "commit", after=request)
        commitments.append(steps.send(signer, COORDINATOR, bytes=2 * point))
    size = message_bytes + threshold * (scalar + 2 * point)  # each commitment with its signer's number
    package = steps.send(COORDINATOR, CHOSEN, bytes=size, after=commitments, need=threshold)
    shares = []
    for signer in signers:
        steps.do(signer, "share", after=package)
        shares.append(steps.send(signer, COORDINATOR, bytes=scalar))
    steps.finish(steps.do(COORDINATOR, "aggregate", after=shares, id="aggregate"))
    return steps


def stand_ins(threshold: int) -> dict[str, tuple[str, int]]:
    """FROST in ordinary operations: a base multiplication is a creation, and any other a verification."""
    return {"commit": (CREATE, 2), "share": (VERIFY, threshold), "aggregate": (VERIFY, threshold + 1)}


def _encodings(algorithm: str) -> tuple[int, int]:
    """The bytes of a scalar and of a compressed point."""
    known = lookup(algorithm)
    if not known.family.startswith(("ecdsa", "eddsa")) or not known.signature_bytes:
        raise InputError(f"frost needs an elliptic curve, and {algorithm} is none; use ecdsa-256 or ed25519")
    scalar = known.signature_bytes // 2
    return scalar, scalar if known.family == "eddsa" else scalar + 1


def multisig(users: int, threshold: int, message_bytes: int, algorithm: str) -> Steps:
    """Everyone is sent the message and signs it, and the coordinator verifies until she has enough."""
    steps = Steps()
    request = steps.send(COORDINATOR, EVERYONE, bytes=message_bytes)
    verified = []
    for signer in range(COORDINATOR + 1, users + 1):
        steps.do(signer, CREATE, after=request)
        steps.send(signer, COORDINATOR, carries="signature")
        verified.append(steps.do(COORDINATOR, VERIFY))
    steps.finish(steps.wait(0, after=verified, need=threshold, id="enough"))
    return steps


BUILDERS = {"frost": frost, "multisig": multisig}
