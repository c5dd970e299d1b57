"""A scenario's steps: the file's, a built-in protocol's or a function's, checked against its parties."""

from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from icssim.base.documents import BadKeyError, blaming, first_problem
from icssim.base.errors import InputError
from icssim.base.notes import Note, Weight
from icssim.protocols import quorums
from icssim.protocols.key_agreement import key_agreement_steps
from icssim.protocols.step_graph import most_tasks
from icssim.protocols.steps import PricedStep, Step, Steps
from icssim.scenario.checks import addressed, check_operations, check_own_steps, check_size
from icssim.scenario.resolved import Party, Scenario
from icssim.scenario.settings import Settings

_FROST_NOTES = ("assumed-time", "frost-times")


def with_steps(scenario: Scenario) -> Scenario:
    """The scenario with its steps made, for the values that it has at the paths `steps.NAME`."""
    try:
        return _with_checked_steps(scenario)
    except BadKeyError as error:
        if not scenario.recipe or error.location[:1] != ("steps",):
            raise
        place = [f"step {part + 1}" if isinstance(part, int) else part for part in error.location[1:]]
        raise BadKeyError((), f"{', '.join([scenario.recipe.name, *place])}: {error}") from None


def _with_checked_steps(scenario: Scenario) -> Scenario:
    settings, parties = scenario.settings, scenario.parties
    steps, finish = settings.steps, settings.finish
    if made := _made(scenario):
        try:
            keys = Settings.model_validate(made._keys())
        except ValidationError as error:
            raise BadKeyError(*first_problem(error)) from None
        steps, finish = keys.steps, (scenario.recipe and scenario.recipe.finish) or keys.finish
    assert steps
    check_size(settings, most_tasks(steps, len(parties)), "fewer steps or users")
    update: dict[str, Any] = {"finish": finish, "steps": None if settings.protocol else steps}
    scenario = replace(scenario, settings=settings.model_copy(update=update), steps=addressed(steps, parties))
    if settings.protocol == "frost":
        return _with_frost_times(scenario)
    if settings.protocol == "multisig":
        check_operations(parties[:1], settings.algorithm, "verify")
        check_operations(parties[1:], settings.algorithm, "create")
    elif not settings.protocol:
        check_own_steps(scenario.settings, scenario.steps, parties)
    return scenario


def _made(scenario: Scenario) -> Steps | None:
    settings, recipe = scenario.settings, scenario.recipe
    assert settings.users
    if recipe and recipe.function:
        return recipe.call(settings.users, scenario.arguments)
    if recipe:
        with blaming(("set", "steps.threshold")):
            threshold = scenario.threshold
        size = scenario.arguments.get("message_bytes", quorums.MESSAGE_BYTES)
        if type(size) is not int or size < 0:
            raise BadKeyError(("set", "steps.message_bytes"), "expected a whole number of bytes")
        check_operations(scenario.parties, settings.algorithm)
        assert threshold and settings.algorithm
        with blaming("algorithm"):
            return quorums.BUILDERS[recipe.name](settings.users, threshold, size, settings.algorithm)
    if settings.protocol:
        return key_agreement_steps(settings.protocol, settings.event, settings.users)
    return None


def _with_frost_times(scenario: Scenario) -> Scenario:
    notes = dict.fromkeys(note for note in scenario.notes if note.code not in _FROST_NOTES)
    parties = {party.name: party for party in scenario.parties}
    steps = tuple(
        _priced(scenario, step, parties[step.at], notes) if step.at else step for step in scenario.steps
    )
    return replace(scenario, steps=steps, notes=tuple(notes))


def _priced(scenario: Scenario, step: Step, party: Party, notes: dict[Note, None]) -> PricedStep:
    """A profile's time for this threshold, such as `share-7`; or its `share`; or else ordinary operations."""
    algorithm, threshold, device = scenario.settings.algorithm, scenario.threshold, party.device
    assert algorithm and threshold
    offered = device.states[party.state]
    for curve in [algorithm] if algorithm in offered else offered:
        for name in (f"{step.operation}-{threshold}", step.operation):
            if name not in offered[curve].operations:
                continue
            if curve != algorithm or name in ("share", "aggregate"):
                text = (
                    f"{device.name}: {curve} {name} is taken to be timed for {algorithm} and this threshold."
                )
                notes[Note("frost-times", "devices", text)] = None
            return PricedStep.of(step, algorithm=curve, priced_as=name)

    ordinary, repeats = quorums.stand_ins(threshold)[step.operation]
    try:
        device.entry(party.state, algorithm, ordinary)
    except InputError as error:
        raise BadKeyError("algorithm", f"at {party.called}, {error}") from None
    if "frost" in device.unsupported and step.operation == "share":
        reason = device.unsupported["frost"]
        text = f"{device.name} cannot sign with FROST: {reason}. These are the times of a device that could."
        notes[Note("frost-times", "devices", text, Weight.SUSPICIOUS)] = None
    text = (
        "FROST's times are assumed where a profile has none: a base multiplication takes one `create`, and "
        "any other one `verify`. Checking the points received is left out."
    )
    notes[Note("assumed-time", "devices", text, Weight.DECISIVE)] = None
    return PricedStep.of(step, priced_as=ordinary, repeats=repeats)
