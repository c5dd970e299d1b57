"""A schedule that keeps a shared channel busy while the users compute."""

from itertools import cycle

from icssim.protocols.schedules.schedule import Handover, Schedule
from icssim.protocols.signing import Signing

_HUB = 1


class Carousel(Schedule):
    """The hub exchanges with each other user in turn, and both give the newest that the other lacks.

    A visitor releases the highest level that she may. The hub does so one call later, and verifies meanwhile.
    """

    name = "carousel"

    def moves(self, signing: Signing, handover: Handover) -> None:
        goal = signing.prolongations
        newest = {user: dict.fromkeys(signing.users, 0) for user in signing.users}

        def allowed(user: int) -> int:
            return min(goal, 1 + min(level for signer, level in newest[user].items() if signer != user))

        def news(giver: int, taker: int) -> list[tuple[int, int]]:
            return [
                (signer, level) for signer, level in newest[giver].items() if level > newest[taker][signer]
            ]

        visitors, hub_level = cycle(signing.users[1:]), 1
        while any(level < goal for held in newest.values() for level in held.values()):
            visitor = next(visitors)
            for user, level in ((_HUB, hub_level), (visitor, allowed(visitor))):
                if level > newest[user][user]:
                    signing.create(user, level)
                    newest[user][user] = level
            hub_level = allowed(_HUB)
            given, taken = news(_HUB, visitor), news(visitor, _HUB)
            if given or taken:
                signing.exchange(_HUB, visitor, given, taken)
                signing.verify()
                newest[visitor].update(given)
                newest[_HUB].update(taken)

    def most_messages(self, users: int) -> int:
        return 2 * users
