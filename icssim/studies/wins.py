"""Who is fastest within the plausible ranges.

The two corners can hide a winner, so the judge is asked at settings that are drawn from the whole box.
To save time, a rival is left out unless it comes near the lead in one of a few first settings.
"""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from icssim.reports.wording import listed
from icssim.scenario.ranges import drawn_settings
from icssim.studies.judge import Entrant, leaders, rank_runs
from icssim.studies.outcome import Outcome
from icssim.studies.plausible import mean_ends_ms

_MOST_SETTINGS, _FEWEST_SETTINGS = 100, 20
_NODES_IN_ALL = 100_000  # large protocols get fewer settings
_SCREENING = 12  # settings, after which whoever never came near the lead is left out
_NEAR = 1.1


class Wins(NamedTuple):
    """Each rival's share of the settings. Those who tie share a setting."""

    shares: dict[str, float]
    winner_changes: bool
    """Whether nobody is among the fastest in every setting."""

    @property
    def in_words(self) -> str:
        """The sentence for an answer."""
        ranked = sorted(filter(self.shares.get, self.shares), key=lambda name: -self.shares[name])
        if not self.winner_changes:
            return "The winner is the same throughout the plausible range."
        shares = listed([f"{name} in {100 * self.shares[name]:.0f}%" for name in ranked])
        return f"The winner changes within the plausible range. Fastest are {shares} of settings."


def wins_of(rivals: Mapping[str, Outcome]) -> Wins | None:
    """None without ranges, or if nobody can win. Rivals meet the same settings and random numbers."""
    if not any(outcome.ranges for outcome in rivals.values()):
        return None
    contenders = _within_reach({name: outcome for name, outcome in rivals.items() if not outcome.stops_short})
    if len(contenders) > 2:
        near = {name for entrants in _meetings(contenders, _SCREENING) for name in _near_the_lead(entrants)}
        contenders = {name: outcome for name, outcome in contenders.items() if name in near}
    leading = [list(contenders)]
    if len(contenders) > 1:
        nodes = sum(len(outcome.workload.works) for outcome in contenders.values())
        count = min(max(_NODES_IN_ALL // nodes, _FEWEST_SETTINGS), _MOST_SETTINGS)
        leading = [leaders(rank_runs(entrants)) for entrants in _meetings(contenders, count)]
    if not any(leading):
        return None
    shares = {
        name: sum(1 / len(names) for names in leading if name in names) / len(leading) for name in rivals
    }
    return Wins(shares, not set.intersection(*(set(names) for names in leading if names)))


def _within_reach(rivals: dict[str, Outcome]) -> dict[str, Outcome]:
    """Without those who, with everything fast, are far behind another with everything slow."""
    ends = {name: mean_ends_ms(each) or (each.times.mean,) * 2 for name, each in rivals.items()}
    reach_ms = _NEAR * min((high_ms for _, high_ms in ends.values()), default=0.0)
    return {
        name: each for name, each in rivals.items() if ends[name][0] < math.inf and ends[name][0] <= reach_ms
    }


def _meetings(rivals: dict[str, Outcome], count: int) -> Iterator[dict[str, Entrant]]:
    """All the rivals at each of so many settings."""
    paths = {each.path.name for outcome in rivals.values() for each in outcome.ranges}
    for places in drawn_settings(list(paths), count, next(iter(rivals.values())).settings.seed):
        yield {name: Entrant.of(outcome.at_places(places)) for name, outcome in rivals.items()}


def _near_the_lead(entrants: dict[str, Entrant]) -> list[str]:
    best_ms = min(entrant.score_ms for entrant in entrants.values())
    return [name for name, entrant in entrants.items() if entrant.score_ms <= _NEAR * best_ms]
