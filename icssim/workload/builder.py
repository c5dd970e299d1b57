"""Collecting a workload's nodes, task by task."""

from icssim.base.errors import InputError
from icssim.protocols.graph import Graph
from icssim.workload.work import Work
from icssim.workload.workload import Workload, compact_list

MAX_NODES = 2_000_000


class Builder:
    """Nodes are added as their tasks are listed."""

    def __init__(self, graph: Graph) -> None:
        self.workload = Workload(graph, last_nodes=compact_list([-1]) * len(graph.tasks))
        self.task, self.phase, self.row = 0, 0, 0
        """Of the task whose nodes are being added."""

    def add(self, work: Work, inputs: tuple[int, ...]) -> int:
        """Add a node to the current task, and return its index."""
        workload = self.workload
        workload.inputs.append(inputs)
        workload.works.append(work)
        workload.phases.append(self.phase)
        workload.rows.append(self.row)
        workload.tasks.append(self.task)
        return len(workload.works) - 1

    def add_drawn_once(self, work: Work, inputs: tuple[int, ...]) -> int:
        """Add a node that meets the same draw as all others of its stream, as those of one clock must."""
        node = self.add(work, inputs)
        self.workload.rows[node] = 0
        return node

    def check_room(self, nodes: int, remedy: str) -> None:
        """Refuse to grow past the limit."""
        if len(self.workload.works) + nodes > MAX_NODES:
            raise InputError(f"its messages make more than the limit of {MAX_NODES:,} events; {remedy}")
