"""A schedule with the fewest signatures and verifications that fairness allows."""

from icssim.protocols.schedules.schedule import Handover, Schedule
from icssim.protocols.signing import Signing


class Zigzag(Schedule):
    """The users stand in a line, and each level runs along it the other way than the one before.

    Each sends her signature only to those ahead, so the end of the line has nobody to send to, and skips.
    """

    name = "zigzag"

    def moves(self, signing: Signing, handover: Handover) -> None:
        line, goal = list(signing.users), signing.prolongations
        for level in range(1, goal + 1):
            for place, user in enumerate(line[:-1]):
                signing.create(user, level)
                signing.send(user, line[place + 1 :], [(user, level)])
                signing.verify()
            line.reverse()
        signing.create(line[0], goal)
        for place, user in enumerate(line[:-1]):
            signing.send(user, line[place + 1 :], [(user, goal)])
        signing.verify()

    def most_tasks(self, users: int, prolongations: int) -> int:
        return (prolongations + 1) * users * (users + 1)
