"""Compiling a task graph into nodes, with the prices of a scenario's profiles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from icssim.protocols.graph import JOIN, TRANSFER, WAIT, Graph, Task
from icssim.scenario import Scenario
from icssim.workload.builder import Builder
from icssim.workload.carrier import Carrier
from icssim.workload.link_carrier import LinkCarrier
from icssim.workload.operations import Notes, Operations
from icssim.workload.round_trips import RoundTripCarrier
from icssim.workload.work import JOINING
from icssim.workload.workload import Workload, compact_list


def compile_graph(scenario: Scenario, graph: Graph) -> Workload:
    """The nodes of these tasks, in lockstep and as listed."""
    compiler = _Compiler(scenario, graph)
    compiler.add_tasks()
    return compiler.finished()


class _Compiler:
    def __init__(self, scenario: Scenario, graph: Graph) -> None:
        self._scenario, self._graph = scenario, graph
        self._notes: Notes = {}
        self._nodes = Builder(graph)
        self._operations = Operations(scenario, self._notes)
        self._unanswered: list[tuple[int, LinkCarrier]] = []
        self._carriers: list[Carrier] = []
        for index, medium in enumerate(scenario.media):
            kind = LinkCarrier if medium.channel.link else RoundTripCarrier
            self._carriers.append(kind(scenario, index, self._nodes, self._notes))

    def add_tasks(self) -> None:
        nodes, tasks = self._nodes, self._graph.tasks
        last_nodes, rows, cold = nodes.workload.last_nodes, self._rows(), self._cold_tasks()
        same_numbers = True  # while each task is the node of its own number, the graph's tuples serve
        for index, task in enumerate(tasks):
            if self._unanswered and not _sent_together(task, tasks[self._unanswered[0][0]]):
                self._add_answers(rows)
                same_numbers = False
            nodes.task, nodes.phase, nodes.row = index, task.phase, rows[index]
            inputs = task.after if same_numbers else self._inputs(task)
            if task.kind == TRANSFER:
                node = self._transfer(index, task, inputs)
            elif task.kind == JOIN:
                node = nodes.add(JOINING, inputs)
                if task.need:
                    nodes.workload.needs[node] = task.need
                if task.chosen is not None:
                    nodes.workload.choices[node] = last_nodes[task.chosen]
            elif task.kind == WAIT:
                node = nodes.add(self._operations.pause(task), inputs)
            else:
                node = nodes.add(self._operations.work(task, index in cold), inputs)
            same_numbers = same_numbers and node == index
            last_nodes[index] = node
        self._add_answers(rows)

    def _add_answers(self, rows: Sequence[int]) -> None:
        """Replies are listed after all messages that were sent together, so that none waits for a reply."""
        nodes, last_nodes = self._nodes, self._nodes.workload.last_nodes
        for index, carrier in self._unanswered:
            task = self._graph.tasks[index]
            nodes.task, nodes.phase, nodes.row = index, task.phase, rows[index]
            last_nodes[index] = carrier.answer(task, last_nodes[index])
        self._unanswered.clear()

    def finished(self) -> Workload:
        workload, finish = self._nodes.workload, self._graph.finish
        sizes = [carrier.payload_bytes for carrier in self._carriers]
        return replace(
            workload,
            order=range(len(workload.works)),
            finish=None if finish is None else workload.last_nodes[finish],
            frames=sum(carrier.frames for carrier in self._carriers),
            payload_bytes=None if None in sizes else sum(size or 0 for size in sizes),
            notes=(*self._notes, *(note for carrier in self._carriers for note in carrier.closing_notes())),
        )

    def _inputs(self, task: Task) -> tuple[int, ...]:
        return tuple(map(self._nodes.workload.last_nodes.__getitem__, task.after))

    def _transfer(self, index: int, task: Task, inputs: tuple[int, ...]) -> int:
        carrier = self._carriers[self._scenario.medium_between(task.user, task.receivers[0])]
        if isinstance(carrier, LinkCarrier) and carrier.answers_apart(task):
            self._unanswered.append((index, carrier))
        return carrier.carry(task, inputs)

    def _rows(self) -> Sequence[int]:
        """Each task's occurrence in its random stream, counted as listed, so that no order changes a draw."""
        counters: dict[object, Iterator[int]] = defaultdict(count)
        medium_between = self._scenario.medium_between
        streams = (
            medium_between(task.user, task.receivers[0]) if task.receivers else (task.kind, task.user)
            for task in self._graph.tasks
        )
        return compact_list(map(next, map(counters.__getitem__, streams)))

    def _cold_tasks(self) -> set[int]:
        """On a cold start, each device's first execution of each operation."""
        settings = self._scenario.settings
        if not settings.cold_start:
            return set()
        firsts: dict[tuple[object, ...], int] = {}
        for index, task in enumerate(self._graph.tasks):
            if task.repeats and not task.takes:
                operation = task.priced_as or task.kind
                firsts.setdefault((operation, task.user, task.algorithm or settings.algorithm), index)
        return set(firsts.values())


def _sent_together(task: Task, message: Task) -> bool:
    return task.kind == TRANSFER and (task.user, task.after) == (message.user, message.after)
