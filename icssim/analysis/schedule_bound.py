"""How short any fair schedule could make a signing. docs/schedules.md has the proof."""

from bisect import bisect_left
from itertools import accumulate, permutations, product

from icssim.scenario import Scenario
from icssim.workload.prices import Prices


def any_schedule_ms(scenario: Scenario, *, is_random: bool) -> float | None:
    """No fair schedule that gives everyone the contract is faster on average. None outside the proof."""
    levels = scenario.settings.prolongations
    if not levels or not _is_covered(scenario, is_random):
        return None
    prices = Prices(scenario)
    transfer_ms = _quickest_transfer_ms(scenario, prices)
    return max(_chain_ms(prices, levels, transfer_ms), _Loads(prices, levels, transfer_ms).least_ms())


def _is_covered(scenario: Scenario, is_random: bool) -> bool:
    """One core each, a signature for each level, and one medium that carries one message to one user."""
    channel = scenario.media[0].channel
    profits_from_luck = is_random and scenario.settings.timing == "first-come"
    return (
        all(party.device.cores == 1 for party in scenario.parties)
        and not scenario.is_chained
        and len(scenario.media) == 1
        and channel.shared is True
        and not channel.broadcast
        and not scenario.aborts
        and not profits_from_luck
    )


def _quickest_transfer_ms(scenario: Scenario, prices: Prices) -> float:
    """A transfer's price depends only on the two profiles, so two users of each kind stand for all."""
    kinds: dict[tuple[int, str], list[int]] = {}
    for user, party in enumerate(scenario.parties, 1):
        kinds.setdefault((id(party.device), party.state), []).append(user)
    examples = [user for users in kinds.values() for user in users[:2]]
    fares = (prices.fare(sender, receiver, 1) for sender, receiver in permutations(examples, 2))
    return min(fare.hold_ms for fare in fares if fare)


def _chain_ms(prices: Prices, levels: int, transfer_ms: float) -> float:
    """Whoever first releases a level has collected and verified the one before, and the last reaches all."""
    users = len(prices.create_ms)
    quickest_ms, slowest_ms = min(prices.verify_ms.values()), max(prices.verify_ms.values())

    def collecting_ms(verify_ms: float) -> float:
        return transfer_ms + verify_ms + (users - 2) * max(transfer_ms, verify_ms)

    gossip_calls = {2: 1, 3: 3}.get(users, 2 * users - 4)
    last_level_ms = max(collecting_ms(slowest_ms), gossip_calls * transfer_ms + quickest_ms)
    return min(prices.create_ms.values()) + (levels - 1) * collecting_ms(quickest_ms) + last_level_ms


class _Loads:
    """The busiest user's work, when creating and verifying are shared out as well as fairness allows.

    Only one user can skip a level, nobody the last, and nobody two in a row. So each verifies half of each
    other's levels; and if their number is even, one user of each pair verifies an extra one.
    """

    def __init__(self, prices: Prices, levels: int, transfer_ms: float) -> None:
        self._prices, self._levels, self._users = prices, levels, len(prices.create_ms)
        self._delivery_ms = transfer_ms + min(prices.verify_ms.values())
        self._skips, self._extras = range(levels // 2 + 1), range(self._users)

    def least_ms(self) -> float:
        kinds = {(ms, self._prices.verify_ms[user]): user for user, ms in self._prices.create_ms.items()}
        loads = sorted(self._load_ms(*each) for each in product(kinds.values(), self._skips, self._extras))
        return loads[bisect_left(loads, True, key=self._may_suffice)]

    def _load_ms(self, user: int, skips: int, extras: int) -> float:
        verifications = (self._users - 1) * ((self._levels + 1) // 2) + extras
        rest_ms = max(verifications * self._prices.verify_ms[user], self._delivery_ms)
        return (self._levels - skips) * self._prices.create_ms[user] + rest_ms

    def _may_suffice(self, limit_ms: float) -> bool:
        """False only if someone must work for longer than this."""

        def skips_needed(user: int) -> int:
            return bisect_left(self._skips, True, key=lambda skips: self._load_ms(user, skips, 0) <= limit_ms)

        def room(user: int, skips: int) -> int:
            too_many = bisect_left(self._extras, True, key=lambda n: self._load_ms(user, skips, n) > limit_ms)
            return too_many - 1

        needed, most = {user: skips_needed(user) for user in self._prices.create_ms}, self._skips[-1]
        spare = self._levels - 1 - sum(needed.values())
        if spare < 0 or max(needed.values()) > most:
            return False
        if self._levels % 2:
            return True
        # Both are too generous: everyone gets all the spare skips, or one skip frees a user of all work.
        with_all_spare = [room(user, min(skips + spare, most)) for user, skips in needed.items()]
        without_spare = sorted(room(user, skips) for user, skips in needed.items())[spare:]
        return _can_share_extras(with_all_spare) and _can_share_extras(without_spare)


def _can_share_extras(rooms: list[int]) -> bool:
    """Whether any `k` of these users have room for the extra verifications of their own pairs."""
    return all(total >= k * (k - 1) // 2 for k, total in enumerate(accumulate(sorted(rooms)), 1))
