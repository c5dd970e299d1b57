"""What the search varies: a list of calls between two users, which repeats until all hold the contract.

Users count from 0 here, since they are places in lists.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, islice, product
from random import Random
from typing import NamedTuple

KEEP, NEXT, HIGHEST, LATE, THRIFTY = RELEASES = range(5)
"""What a caller releases: nothing new; just her next level; the highest that she may; the highest that she
could at her last call; or the highest, verifying the newest signatures, which may serve again."""
NOTHING, OWN, ALL = GIFTS = range(3)
"""Which of the signatures that the other lacks a caller offers."""

_MOST_TOKENS = 6
_CHANCES = {
    **{"release": 12, "gift": 6, "answer": 5, "peer": 15, "insert": 12, "delete": 12, "move": 18},
    **{"all alike": 4, "swap": 4, "swap from here": 5, "rotation": 3, "skipper": 1, "double": 2},
}


class Side(NamedTuple):
    """One of the two in a call."""

    user: int
    releases: int = HIGHEST
    gives: int = ALL


Call = tuple[Side, Side]


class Pattern(NamedTuple):
    """Every pattern is fair, since a caller releases only what she may. It need not ever finish."""

    calls: Sequence[Call]
    rotation: Sequence[int]
    """After each turn through the calls, the part of user `u` goes to user `rotation[u]`."""
    skipper: int | None = None
    """She signs only every second level, which halves her work."""
    skipper_verifies_least: bool = True
    """With an even number of levels, she can save either one more signature or a round of verifying."""

    def casts(self) -> Iterator[Sequence[int]]:
        """For each turn, who plays which part."""
        cast: Sequence[int] = range(len(self.rotation))
        while True:
            yield cast
            cast = [self.rotation[user] for user in cast]

    def written_out(self, turns: int) -> "Pattern":
        """The same signing, with so many turns as one, so that a change need not repeat in each."""
        *casts, rotation = islice(self.casts(), turns + 1)
        calls = [call for cast in casts for call in _recast(self.calls, cast)]
        return self._replace(calls=calls, rotation=rotation)

    def played_by(self, cast: Sequence[int]) -> "Pattern":
        """The same with user `cast[u]` in the place of user `u`, though the same user skips."""
        rotation = [cast[self.rotation[cast.index(user)]] for user in range(len(cast))]
        return self._replace(calls=_recast(self.calls, cast), rotation=rotation)


def _recast(calls: Sequence[Call], cast: Sequence[int]) -> list[Call]:
    return [(Side(cast[a.user], *a[1:]), Side(cast[b.user], *b[1:])) for a, b in calls]


def _send(sender: int, receiver: int, gives: int = ALL, releases: int = HIGHEST) -> Call:
    return Side(sender, releases, gives), Side(receiver, KEEP, NOTHING)


def starts(quickest_first: Sequence[int], are_alike: bool) -> Iterator[tuple[str, Pattern]]:
    """The patterns that the search starts from, each with its family. Some spare the slowest user."""
    users, slowest = len(quickest_first), quickest_first[-1]
    for family, shape in _shapes(users):
        pattern = shape.played_by(quickest_first)
        yield family, pattern
        if not are_alike:
            yield f"{family} with a skipper", pattern._replace(skipper=slowest)
    if users > 2 and not are_alike:
        for (family, shape), invite in product(
            _shapes(users - 1), (_guest_at_each_call, _guest_at_each_turn)
        ):
            pattern = invite(shape).played_by(quickest_first)
            yield f"{family}{invite.__name__}", pattern._replace(skipper=slowest)


def _shapes(users: int) -> Iterator[tuple[str, Pattern]]:
    line = list(range(users))
    rest, onward, backward = line[1:], [*line[1:], 0], line[::-1]
    pairs = list(combinations(line, 2))
    for tokens, releases in product(range(1, min(users, _MOST_TOKENS) + 1), (HIGHEST, NEXT)):
        hops = [(user, onward[user]) for user in (token * users // tokens for token in range(tokens))]
        yield "ring", Pattern([_send(a, b, ALL, releases) for a, b in hops], onward)
        yield "swapping ring", Pattern([(Side(a, releases), Side(b, releases)) for a, b in hops], onward)
    for gives, releases in product((OWN, ALL), (HIGHEST, NEXT)):
        swaps = [(Side(a, releases, gives), Side(b, releases, gives)) for a, b in pairs]
        yield "pairs", Pattern(swaps, line)
        yield "pairs", Pattern(swaps, onward)
        yield "fan", Pattern([_send(0, user, gives, releases) for user in rest], onward)
    yield "line", Pattern([_send(user - 1, user) for user in rest], backward)
    yield "zigzag", Pattern([_send(a, b, OWN) for a, b in pairs], backward)
    for rotation, hub in product((line, onward), (HIGHEST, LATE, NEXT)):
        outward = [_send(0, user, ALL, hub) for user in rest]
        yield "star", Pattern([*(_send(user, 0) for user in rest), *outward], rotation)
        family = "hub" if rotation is line else "moving hub"
        yield family, Pattern([(Side(0, hub), Side(user)) for user in rest], rotation)
    yield "visits", Pattern([(Side(0, LATE), Side(1))], [0, *line[2:], 1])


def _guest_at_each_call(pattern: Pattern) -> Pattern:
    guest = len(pattern.rotation)
    calls = [
        each for a, b in pattern.calls for each in ((a, b), (Side(a.user, KEEP), Side(guest, gives=OWN)))
    ]
    return Pattern(calls, [*pattern.rotation, guest])


def _guest_at_each_turn(pattern: Pattern) -> Pattern:
    guest, twice = len(pattern.rotation), pattern.written_out(2)
    outward = [_send(guest, user, OWN) for user in range(guest)]
    inward = [_send(user, guest, OWN) for user in range(guest)]
    second_turn = twice.calls[len(pattern.calls) :]
    return Pattern([*outward, *pattern.calls, *inward, *second_turn, *inward], [*twice.rotation, guest])


def changed(pattern: Pattern, draw: Random, *, at_the_ends: bool) -> Pattern:
    """A neighbour of the pattern. One that is written out has most to gain where it begins and ends."""
    calls, users = list(pattern.calls), range(len(pattern.rotation))
    place = draw.randrange(len(calls))
    if at_the_ends and draw.random() < 0.7:
        place = round(draw.gauss(-len(users), 2 * len(users))) % len(calls)
    one, other = draw.sample(calls[place], 2)
    a, b = draw.sample(users, 2)
    releases = draw.choice([each for each in RELEASES if each != one.releases])
    match draw.choices(list(_CHANCES), list(_CHANCES.values()))[0]:
        case "release":
            calls[place] = one._replace(releases=releases), other
        case "gift":
            calls[place] = one._replace(gives=(one.gives + draw.choice((1, 2))) % len(GIFTS)), other
        case "answer":
            calls[place] = Side(one.user, releases), Side(other.user)
        case "peer":
            calls[place] = one._replace(user=b if a == other.user else a), other
        case "insert":
            calls.insert(place + draw.randrange(2), (Side(a), Side(b, releases, draw.choice(GIFTS))))
        case "delete" if len(calls) > 1:
            del calls[place]
        case "move":
            call = calls.pop(place)
            calls.insert((place + round(draw.gauss(0, 3))) % (len(calls) + 1), call)
        case "all alike":
            gives = draw.choice(GIFTS)
            new = {Side(user, one.releases, one.gives): Side(user, releases, gives) for user in users}
            calls = [(new.get(first, first), new.get(second, second)) for first, second in calls]
        case "swap":
            return pattern.played_by(_swapped(users, a, b))
        case "swap from here":
            calls[place:] = _recast(calls[place:], _swapped(users, a, b))
        case "rotation":
            return pattern._replace(rotation=_swapped(pattern.rotation, a, b))
        case "skipper":
            skipper = draw.choice([None, a, pattern.skipper])
            return pattern._replace(skipper=skipper, skipper_verifies_least=draw.random() < 0.5)
        case "double" if len(calls) <= len(users):
            return pattern.written_out(2)
    return pattern._replace(calls=calls)


def _swapped(users: Sequence[int], a: int, b: int) -> list[int]:
    return [{a: b, b: a}.get(user, user) for user in users]
