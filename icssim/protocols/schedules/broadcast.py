"""A schedule for a channel on which one message reaches everyone."""

from icssim.protocols.schedules.rounds import Rounds
from icssim.protocols.signing import Signing


class Broadcast(Rounds):
    """Each user sends her signature to all the others at once."""

    name = "broadcast"
    needs_broadcast = True

    def hand_over(self, signing: Signing, level: int) -> None:
        for user in signing.users:
            others = [other for other in signing.users if other != user]
            signing.send(user, others, [(user, level)])

    def messages(self, users: int) -> int:
        return users

    def most_messages(self, users: int) -> int:
        return self.messages(users)
