"""A schedule for a Bluetooth piconet, in which only user 1 reaches the others."""

from icssim.protocols.schedules.rounds import Rounds
from icssim.protocols.signing import Signing

_HUB = 1


class Star(Rounds):
    """The hub collects every signature, and hands each user those that she lacks."""

    name = "star"

    def hand_over(self, signing: Signing, level: int) -> None:
        def all_but(user: int) -> list[tuple[int, int]]:
            return [(signer, level) for signer in signing.users if signer != user]

        _, *middle, last = signing.users
        for user in middle:
            signing.send(user, _HUB, [(user, level)])
        signing.exchange(last, _HUB, [(last, level)], all_but(last))
        for user in middle:
            signing.send(_HUB, user, all_but(user))

    def messages(self, users: int) -> int:
        return 2 * users - 3

    def most_messages(self, users: int) -> int:
        return self.messages(users)
