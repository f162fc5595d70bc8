"""One pass over a player's hands."""

import contextlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from numbers import Real
from typing import Any

from omaha_agents.policies.pretrained import PRETRAINED
from omaha_agents.study.disagreements import Comparison
from omaha_agents.study.duplicates import occurrences
from omaha_agents.study.judging_agents import JudgingAgents
from omaha_agents.study.money import is_named, is_real, not_played_for, ranked
from omaha_agents.study.reading import Files, SeenPlayers, replays, seats_of
from omaha_agents.study.result import Problems, Review, Winnings
from omaha_agents.study.tracker import POSITIONS, Tracker
from omaha_env import phh
from omaha_env.checks import shown, whole_number
from omaha_env.histories.errors import place
from omaha_env.histories.reading import Progress

MOST_LISTED = 1000
_HEROES_NAMED = 3


def review(
    files: Files,
    player: str | None = None,
    agent: Any = PRETRAINED,
    *,
    money: str | None = None,
    top: int = 10,
    below: float = 0.1,
    seed: int | None = 0,
    progress: Progress | None = None,
) -> Review:
    """A player's results and statistics, and the decisions that an agent disputes. Bad hands are counted and left out.

    Args:
        files: Hand histories, or folders of them. A hand that they hold more than once counts once.
        player: By default each hand's hero, whom a site's file names.
        agent: Anything that `load` takes. It is made for each hand's own rules, stakes and stacks.
        money: Which kind to review if the files hold several, such as "EUR", "play" or "tournament". By default real
            money before the others, and of those the one with the most hands.
        top: How many disputed decisions to keep, from the largest pot down.
        below: A decision is disputed if the agent makes that kind of move with less than this probability.
        seed: For an agent that samples to find its probabilities.
        progress: Gets the work done and the total.
    """
    top = whole_number("top", top, 0, MOST_LISTED)
    if not (isinstance(below, Real) and 0 < float(below) <= 1):
        raise ValueError(f"below must be a probability above 0 and up to 1, not {shown(below)}")

    def own_seats(replay: phh.Replay) -> list[int]:
        name = replay.fields.get("hero") if player is None else player
        return seats_of(replay, name) if isinstance(name, str) else []

    names, bad, skipped, duplicates, absent = SeenPlayers(), Problems(), Problems(), Problems(), 0
    with contextlib.ExitStack() as programs:
        judges = JudgingAgents(agent, seed, programs)
        trackers = defaultdict[str, Tracker](Tracker)
        comparisons = defaultdict[str, Comparison](lambda: Comparison(judges, top, below))
        for seen in occurrences(replays(files, bad.add, skipped.add, progress), own_seats):
            if seen.new_seats:
                trackers[seen.money].add(seen.replay, seen.new_seats)
                absent -= bool(seen.copy_of and not seen.earlier_seats)  # the first copy did not name the player
            elif seen.copy_of:
                duplicates.add(f"{place(seen.replay.file, seen.replay.label)}: a copy of {seen.copy_of}")
            else:
                absent += 1
                names.add(seen.replay)
            if (seen.new_seats or seen.new_turns) and _may_be_chosen(seen.money, money, trackers):
                comparisons[seen.money].add(seen)
    if not trackers:
        raise names.missing(player) if names else (bad if bad.count else skipped).nothing_read()
    hands = Counter({kind: tracker.total.seats for kind, tracker in trackers.items()})
    if not (chosen := next((kind for kind in ranked(hands) if _may_be_chosen(kind, money, hands)), None)):
        raise not_played_for(money, hands)
    tracker, comparison, heroes = trackers[chosen], comparisons[chosen], trackers[chosen].names
    named = [name for name, _ in heroes.most_common(_HEROES_NAMED)] + ["others"] * (len(heroes) > _HEROES_NAMED)
    tables = sorted(tracker.tables.items(), key=lambda table: -table[1].seats)
    return Review(
        player=" / ".join(named),
        agent=judges.name,
        money=chosen,
        winnings=Winnings.of(tracker.total),
        other_money={kind: Winnings.of(trackers[kind].total) for kind in ranked(hands) if kind != chosen},
        rake=tracker.rake if tracker.rake_hands else None,
        rake_hands=tracker.rake_hands,
        positions={name: Winnings.of(tracker.positions[name]) for name in POSITIONS if name in tracker.positions},
        tables={name: Winnings.of(sums) for name, sums in tables},
        statistics=tracker.statistics(),
        judged=comparison.judged,
        agreement=comparison.agreement / comparison.judged if comparison.judged else None,
        below=float(below),
        disputed=comparison.disputed,
        disagreements=comparison.disagreements,
        unfit=dict(comparison.unfit),
        unknown_cards=comparison.unknown_cards,
        without_player=absent,
        duplicates=duplicates,
        skipped=skipped,
        bad=bad,
        unreachable=comparison.unreachable,
    )


def _may_be_chosen(kind: str, asked: str | None, kinds: Iterable[str]) -> bool:
    return is_real(kind) or not any(map(is_real, kinds)) if asked is None else is_named(kind, asked)
