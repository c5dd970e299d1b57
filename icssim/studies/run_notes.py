"""The notes of a simulated scenario: what was filled in, assumed, or could not be told."""

from icssim.analysis import rare_events
from icssim.analysis.energy import energy_notes
from icssim.base.notes import Note, Weight
from icssim.profiles.durations import TABLE_SIZE
from icssim.protocols.orders import DRAWN_ORDERS
from icssim.studies.outcome import Outcome

_NEGLIGIBLE_CHANCE = 1e-9
_SERVICE = {
    "lockstep": "serves them in the order listed",
    "overlapped": "serves them in an order planned on mean times",
    "first-come": "serves them as they become ready",
}


def notes_of(outcome: Outcome) -> list[Note]:
    """Every note, each once."""
    notes = [
        *outcome.scenario.notes,
        *outcome.workload.notes,
        *energy_notes(outcome.scenario, outcome.energy),
        *_on_timing(outcome),
        *_on_intervals(outcome),
        *_on_figures_per_user(outcome),
    ]
    return list(dict.fromkeys(notes))


def _on_timing(outcome: Outcome) -> list[Note]:
    workload, notes = outcome.workload, []
    if outcome.scenario.steps:
        service = _SERVICE["first-come" if workload.first_come else outcome.settings.timing]
        text = (
            f"Steps have no phases, unlike a schedule in lockstep: each starts once those it waits for have "
            f"ended, and each core and link {service}."
        )
        notes.append(Note("steps-have-no-phases", "protocol", text))
    schedule = outcome.scenario.schedule
    if schedule and schedule.follows_order and outcome.settings.order in DRAWN_ORDERS:
        text = "The order is drawn once from the seed; other seeds can give times beyond these intervals."
        notes.append(Note("drawn-order", "statistics", text, Weight.DECISIVE))
    return notes


def _on_intervals(outcome: Outcome) -> list[Note]:
    times, workload, notes = outcome.times, outcome.workload, []
    if times.completed == 1 and not times.has_enough_for_mean:
        needed = rare_events.rounded_up(rare_events.replications_for_mean(times.skew))
        text = (
            f"The mean's interval is open: rare events weigh on the mean, and {len(times.values):,} "
            "replications "
            f"hold too few of them. About {needed:,} would do."
        )
        notes.append(Note("open-interval", "statistics", text, Weight.DECISIVE))
    chance = rare_events.failure_chance(workload)
    if times.completed == 1 and chance > _NEGLIGIBLE_CHANCE:
        text = f"No replication failed, but a message uses up its retries in {100 * chance:.2g}% of runs."
        notes.append(Note("unseen-failures", "statistics", text))
    if len(times.values) > TABLE_SIZE and rare_events.cut_tails(workload):
        text = (
            f"Times rarer than 1 in {TABLE_SIZE:,} are drawn as their mean, so the maximum, and any "
            "chance beyond "
            f"p{100 * rare_events.FINEST_QUANTILE:g}, are not resolved."
        )
        notes.append(Note("cut-tail", "statistics", text))
    return notes


def _on_figures_per_user(outcome: Outcome) -> list[Note]:
    if outcome.is_stopped:
        if not outcome.workload.is_random:
            return []
        text = "Figures per user are those of the first replication, up to where it stopped."
    elif outcome.workload.finish is not None:
        count = len(outcome.examples(finished=True))
        text = "Figures per user count up to the finish."
        if outcome.workload.is_random:
            text = (
                f"Figures per user count up to the finish, and are means over {count:,} finished "
                "replications."
            )
    elif outcome.times.completed < 1:
        text = "Figures per user are means over the replications that finished."
    else:
        return []
    return [Note("figures-per-user", "statistics", text)]
