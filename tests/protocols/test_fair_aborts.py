"""Whoever aborts, and whenever, she gains at most one level."""

import random
from collections import defaultdict

import pytest
from helpers import channel
from hypothesis import given, settings
from hypothesis import strategies as st

import icssim
from icssim.engines.planning import build_workload
from icssim.engines.simulate import Simulator
from icssim.profiles.device import Device
from icssim.protocols.fairness import unfair_releases
from icssim.protocols.graph import TRANSFER, contract_levels
from icssim.protocols.schedules import BUILT_IN
from icssim.scenario import load_scenario

WAYS = ("signature", "hash-chain")
TIMINGS = ("lockstep", "overlapped", "first-come")


def unequal_devices(users):
    def times(user):
        return {"rsa-1024": {"create": 70 * user, "verify": 31 - 6 * user}, "sha-256": {"hash": user}}

    return [
        Device.model_validate({"name": "d", "states": {"idle": times(user)}}) for user in range(1, users + 1)
    ]


def received_level(user, users, tasks):
    """What she could settle on if she verified all that reached her, whether or not the schedule does."""
    highest = defaultdict(int)
    for task in tasks:
        if task.kind == TRANSFER:
            bundle = task.signatures if user in task.receivers else task.reply * (user == task.user)
            for signer, level in bundle:
                highest[signer] = max(highest[signer], level)
    return min(highest[signer] for signer in range(1, users + 1) if signer != user)


def leads(users, **keys):
    """The lead of each user, when she aborts at each task boundary and just before it."""
    workload = build_workload(load_scenario(devices=unequal_devices(users), **keys))
    [whole] = Simulator(workload).executions(0, range(1))
    ends = {0.0} | {span.end_ms for span in whole.spans if span}
    for time_ms in ends | {end - 1e-3 for end in ends}:
        for user in range(1, users + 1):
            [aborted] = Simulator(workload, {user: time_ms}).executions(0, range(1))
            done = [workload.graph.tasks[index] for index in aborted.succeeded]
            others = [level for other, level in enumerate(contract_levels(users, done), 1) if other != user]
            yield received_level(user, users, done) - min(others)


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("schedule", BUILT_IN)
def test_every_built_in_schedule(schedule, way, timing):
    keys = {"schedule": schedule, "prolong_by": way, "timing": timing, "prolongations": 3, "closing": True}
    largest = 0 if schedule == "parallelized" else 1  # an exchange happens whole, so she gives as she takes
    assert max(leads(3, channel=channel(50, broadcast=True), **keys)) == largest


class Rules:
    """The rules of the moves, written again from their description."""

    def __init__(self, users):
        self.held = {user: set() for user in users}
        self.verified = {user: set() for user in users}

    def may_send(self, user, signatures):
        def is_cleared(level):
            signers = {signer for signer, each in self.verified[user] if each >= level - 1}
            return level == 1 or signers | {user} == set(self.held)

        own_levels = [level for signer, level in signatures if signer == user]
        return set(signatures) <= self.held[user] and all(map(is_cleared, own_levels))


def random_schedule(seed):
    """Tries moves at random. Each must be refused exactly if the rules forbid it."""

    def wandering(signing):
        chance, users = random.Random(seed), list(signing.users)
        rules = Rules(users)
        signatures = [(user, level) for user in users for level in range(1, signing.prolongations + 1)]

        def pick(user, peer):
            news = sorted(rules.held[user] - rules.held[peer], key=lambda each: each[::-1])
            pool = news[:3] if news and chance.random() < 0.85 else signatures
            return chance.sample(pool, min(chance.choice([1, 1, 2]), len(pool)))

        def attempt(allowed, move, *arguments):
            if allowed:
                move(*arguments)
            else:
                with pytest.raises(icssim.InputError):
                    move(*arguments)
            return allowed

        for user in users:
            signing.create(user, 1)
            rules.held[user].add((user, 1))
        signing.send(1, 2, [(1, 1)])
        rules.held[2].add((1, 1))
        for _ in range(12 * len(users) ** 2):
            kind, (a, *others) = chance.random(), chance.sample(users, len(users))
            sent, reply = pick(a, others[0]), pick(others[0], a)
            if kind < 0.3:
                uncreated = [
                    level for signer, level in sorted(set(signatures) - rules.held[a]) if signer == a
                ]
                level = chance.choice([*uncreated[:2], 1])
                attempt((a, level) not in rules.held[a], signing.create, a, level)
                rules.held[a].add((a, level))
            elif kind < 0.48:
                signing.verify()
                rules.verified = {user: set(held) for user, held in rules.held.items()}
            elif kind < 0.5:
                signing.next_phase()
            elif kind < 0.75:
                receivers = others[: chance.randint(1, len(others))]
                if attempt(rules.may_send(a, sent), signing.send, a, receivers, sent):
                    for receiver in receivers:
                        rules.held[receiver] |= set(sent)
            else:
                allowed = rules.may_send(a, sent) and rules.may_send(others[0], reply)
                if attempt(allowed, signing.exchange, a, others[0], sent, reply):
                    rules.held[others[0]] |= set(sent)
                    rules.held[a] |= set(reply)

    return wandering


@settings(max_examples=25)
@given(
    st.integers(0, 10**6), st.integers(2, 3), st.sampled_from(WAYS), st.sampled_from(TIMINGS), st.booleans()
)
def test_random_schedules(seed, users, way, timing, broadcast):
    keys = {"schedule": random_schedule(seed), "prolong_by": way, "timing": timing, "prolongations": 4}
    keys["channel"] = channel(50, broadcast=broadcast)
    assert unfair_releases(load_scenario(devices=unequal_devices(users), **keys).graph()) == []
    assert max(leads(users, **keys)) <= 1


def test_random_schedules_get_far_enough_to_show_a_fault():
    reached = [
        load_scenario(schedule=random_schedule(seed), users=users, prolongations=4).schedule.levels
        for seed in range(10)
        for users in (2, 3)
    ]
    assert sum(min(levels) >= 2 for levels in reached) >= 10


@pytest.mark.parametrize("way", WAYS)
def test_a_run_reports_the_abort_of_a_function(way):
    result = icssim.run(
        schedule=random_schedule(3), prolongations=4, prolong_by=way, abort="2@2s", replications=5
    )
    abort = result.to_dict()["abort"]
    assert abort["took_effect"] and abort["max_advantage"] <= 1
