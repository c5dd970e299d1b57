"""The fairness rule, and the lead that it bounds."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from icssim.base.errors import InputError
from icssim.protocols.graph import TRANSFER, Graph


def unfair_releases(graph: Graph) -> list[str]:
    """Describe each release that the graph's edges do not make safe. A fair graph has none.

    A user may let her own signature of level k leave her device only after she has verified level
    k - 1 or higher from every other user. Only edges count, so the answer holds for every timing.
    """
    if not any(task.signatures for task in graph.tasks):
        raise InputError("this protocol signs no levels, so it is neither fair nor unfair; use a schedule")
    readers = Counter(earlier for task in graph.tasks for earlier in task.after)
    # For a task, verified[user, signer] is the highest level certain to be verified when it ends.
    certain: dict[int, NDArray[np.int32]] = {}
    problems = []
    for index, task in enumerate(graph.tasks):
        verified = np.zeros((graph.users + 1, graph.users + 1), np.int32)
        for earlier in task.after:
            np.maximum(verified, certain[earlier], out=verified)
            readers[earlier] -= 1
            if not readers[earlier]:
                del certain[earlier]
        if task.checks:
            for signer, level in task.signatures:
                verified[task.user, signer] = max(verified[task.user, signer], level)
        elif task.kind == TRANSFER:
            for sender, sent in ((task.user, task.signatures), (task.peer, task.reply)):
                level = max((level for signer, level in sent if signer == sender), default=0)
                problems += [
                    f"user {sender} releases level {level} before verifying {other}:{level - 1}"
                    for other in range(1, graph.users + 1)
                    if other != sender and verified[sender, other] < level - 1
                ]
        if readers[index]:
            certain[index] = verified
    return problems


def advantage(levels: Sequence[int], quitters: Iterable[int] = ()) -> int:
    """The largest lead of a quitter over the lowest user. Without quitters, that of anyone."""
    return max([levels[user - 1] for user in quitters] or levels) - min(levels)
