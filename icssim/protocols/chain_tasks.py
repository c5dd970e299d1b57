"""The tasks of a signing in which each user signs once, and every further level is a link of her hash chain.

The device is that of Lamport's one-time passwords, and of Rivest and Shamir's PayWord.
"""

from icssim.protocols.graph import CREATE, HASH, HASH_ALGORITHM, VERIFY, Signature, Task
from icssim.protocols.priming import Priming
from icssim.protocols.signing_tasks import After, Bundle, SigningTasks


class ChainTasks(SigningTasks):
    """The same messages and the same fairness rule, with hashes in place of most signatures."""

    def __init__(self, priming: Priming, prolongations: int, *, broadcast: bool = False) -> None:
        super().__init__(priming, prolongations, broadcast=broadcast)
        # For a user and a signer: the task through which she has the signer's one real signature.
        self._signed: dict[tuple[int, int], After] = {}

    def _add_creation(self, signature: Signature) -> int:
        user, level = signature.signer, self.alone[signature]
        if (user, user) in self._signed:
            return self.graph.add(
                Task(CREATE, user, self._signed[user, user], self._phase, (), level, repeats=0)
            )
        after = self._primed[user]
        if self.prolongations > 1:
            after = (self._add_hashes(user, after, self.prolongations - 1, ()),)
        signing = self.graph.add(Task(CREATE, user, after, self._phase, (), level))
        self._signed[user, user] = (signing,)
        return signing

    def _add_verification(self, user: int, signature: Signature) -> None:
        signer = signature.signer
        if not self.verified_level(user, signer):
            first = Signature(signer, 1)
            task = Task(VERIFY, user, self._signed[user, signer], self._phase, (), (first,))
            self._count_as_verified(user, first, self.graph.add(task))
        steps = signature.level - self.verified_level(user, signer)
        if steps > 0:
            after = (*self._source[user][signature], self._checks[user, signer][-1])
            self._count_as_verified(
                user, signature, self._add_hashes(user, after, steps, self.alone[signature])
            )

    def _add_hashes(self, user: int, after: After, count: int, checked: Bundle) -> int:
        task = Task(HASH, user, after, self._phase, (), checked, algorithm=HASH_ALGORITHM, repeats=count)
        return self.graph.add(task)

    def _transfer_task(self, sender: int, receivers: tuple[int, ...], sent: Bundle, reply: Bundle) -> Task:
        """In each direction, the levels that travel with a real signature are listed first."""
        signed_sent, sent = self._signed_first(sent, receivers)
        signed_reply, reply = self._signed_first(reply, (sender,))
        task = super()._transfer_task(sender, receivers, sent, reply)
        # She may have a signature from an earlier message than the link that she forwards with it.
        after = list(task.after)
        for user, signed in ((sender, signed_sent), (receivers[0], signed_reply)):
            after += [self._signed[user, signer][0] for signer in signed if signer != user]
        counted = (len(signed_sent), len(signed_reply))
        return task._replace(after=tuple(dict.fromkeys(after)), full_signatures=counted)

    def _signed_first(self, bundle: Bundle, receivers: tuple[int, ...]) -> tuple[list[int], Bundle]:
        """The signers whose signature a receiver lacks, and the bundle with one level of each in front."""
        lacking: dict[int, Signature] = {}
        for signature in bundle:
            if any((receiver, signature.signer) not in self._signed for receiver in receivers):
                lacking.setdefault(signature.signer, signature)
        if not lacking:
            return [], bundle
        bare = [signature for signature in bundle if lacking.get(signature.signer) != signature]
        return list(lacking), (*lacking.values(), *bare)

    def _receive(self, user: int, bundle: Bundle, arrival: After) -> None:
        super()._receive(user, bundle, arrival)
        for signature in bundle:
            self._signed.setdefault((user, signature.signer), arrival)
