"""Questions that the papers leave open. A module a question."""

from collections.abc import Iterator

from icssim.papers.beyond import (
    catalogue_ratios,
    fastest_schedule,
    hash_chains,
    overlapped,
    post_quantum,
    searched,
)
from icssim.papers.exhibit import Exhibit


def exhibits() -> Iterator[Exhibit]:
    for module in (fastest_schedule, overlapped, searched, catalogue_ratios, post_quantum):
        yield module.exhibit()
    yield from hash_chains.exhibits()
