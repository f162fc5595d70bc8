"""One pass over a player's hands."""

import contextlib
from collections import Counter
from numbers import Real
from typing import Any

from omaha_agents.loading import PRETRAINED
from omaha_agents.study.critic import Critic
from omaha_agents.study.ledger import POSITIONS, Ledger
from omaha_agents.study.reading import Files, Names, Progress, replays, seats_of
from omaha_agents.study.result import Problems, Review
from omaha_env.checks import shown, whole_number

MOST_LISTED = 1000
_HEROES_NAMED = 3


def review(
    files: Files,
    player: str | None = None,
    agent: Any = PRETRAINED,
    *,
    top: int = 10,
    below: float = 0.1,
    seed: int | None = 0,
    progress: Progress | None = None,
) -> Review:
    """A player's results and statistics, and the decisions that an agent disputes. Bad hands are counted and left out.

    Args:
        files: Hand histories, or folders of them.
        player: By default each hand's hero, whom a site's file names.
        agent: Anything that `load` takes. It is loaded once for each game and table size, and `search` for each hand.
        top: How many disputed decisions to keep, from the largest pot down.
        below: A decision is disputed if the agent makes that kind of move with less than this probability.
        seed: For an agent that samples to find its probabilities.
        progress: Gets the work done and the total.
    """
    top = whole_number("top", top, 0, MOST_LISTED)
    if not (isinstance(below, Real) and 0 < float(below) <= 1):
        raise ValueError(f"below must be a probability above 0 and up to 1, not {shown(below)}")
    ledger, names, heroes, bad, skipped, absent = Ledger(), Names(), Counter[str](), Problems(), Problems(), 0
    with contextlib.ExitStack() as programs:
        critic = Critic(agent, top, below, seed, programs)
        for replay in replays(files, bad.add, skipped.add, progress):
            name = replay.fields.get("hero") if player is None else player
            if isinstance(name, str) and (seats := seats_of(replay, name)):
                heroes[name] += 1
                ledger.add(replay, seats)
                critic.judge(replay, seats)
            else:
                absent += 1
                names.add(replay)
    if not heroes:
        raise names.missing(player) if names else (bad if bad.count else skipped).nothing_read()
    named = [name for name, _ in heroes.most_common(_HEROES_NAMED)] + ["others"] * (len(heroes) > _HEROES_NAMED)
    tables = sorted(ledger.tables.items(), key=lambda table: -table[1].seats)
    return Review(
        player=" / ".join(named),
        agent=critic.name,
        winnings=ledger.total.winnings(),
        rake=ledger.rake if ledger.rake_hands else None,
        rake_hands=ledger.rake_hands,
        positions={name: ledger.positions[name].winnings() for name in POSITIONS if name in ledger.positions},
        tables={name: sums.winnings() for name, sums in tables},
        statistics=ledger.statistics(),
        judged=critic.judged,
        agreement=critic.agreement / critic.judged if critic.judged else None,
        below=float(below),
        disputed=critic.disputed,
        disagreements=critic.disagreements,
        unfit=dict(critic.unfit),
        unknown_cards=critic.unknown_cards,
        without_player=absent,
        skipped=skipped,
        bad=bad,
    )
