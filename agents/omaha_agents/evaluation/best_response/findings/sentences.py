"""A leak as a poker player would put it."""

from omaha_agents.evaluation.best_response.findings.audit import BET, NOTHING, HabitCell, Setting, Totals
from omaha_agents.evaluation.best_response.findings.habits import Habit
from omaha_agents.evaluation.best_response.findings.sources import Ending, Part
from omaha_env.game.moves import STREETS
from omaha_env.kernels import PREFLOP

_MADE, _MADE_PREFLOP = ("bets", "raises", "re-raises"), ("first raises", "re-raises", "further raises")
_SIZES = {Setting.SMALL: "a small {} (up to half the pot)", Setting.LARGE: "a large {} (over half the pot)"}
_SETTINGS = {
    Setting.PAIRED: " when the board is paired",
    Setting.UNPAIRED: " when the board is unpaired",
    Setting.SUITED: " when a flush is possible",
    Setting.UNSUITED: " when no flush is possible",
    Setting.AFTER_BETTING: " after a bet was called on the {}",
    Setting.AFTER_CHECKS: " after the {} was checked through",
}


def sentence_for(cell: HabitCell, totals: Totals) -> str:
    rate, mark, equity, price = (f"{each:.0%}" for each in (totals.rate, totals.mark, totals.equity, totals.price))
    odds = f"{equity} equity against the exploiter's hands, and needed {price}"
    is_preflop, faced = cell.street == PREFLOP, _faced(cell, totals)
    street = street_in_words(cell.street) + _SETTINGS.get(cell.setting, "").format(STREETS[cell.street - 1])
    if cell.habit == Habit.OVERFOLDING:
        limit = "" if is_preflop else f", where over {mark} lets a bluff win with any cards"
        return f"It folds too often {street}, facing {faced}: {rate} of the time{limit}. Its best folds had {odds}."
    if cell.habit == Habit.OVERCALLING:
        habit = f"it stays in {rate} of the time" + ("" if is_preflop else f", where {mark} is enough to stop bluffs")
        return f"It calls too often {street}, facing {faced}: {habit}. Its worst calls had {odds}."
    moves = (_MADE_PREFLOP if is_preflop else _MADE)[cell.facing]
    weak = f"{rate} of its {moves} are with a weak hand"
    if cell.habit == Habit.OVERBLUFFING:
        fault = "raises too many weak hands" if is_preflop else "bluffs too much"
        return f"It {fault} {street}: {weak}, where their size allows about {mark}."
    if cell.habit == Habit.UNDERBLUFFING:
        return f"It bluffs too little {street}: {weak}, where their size allows {mark}. So they are safe to fold to."
    return f"It misses value {street}: when checked to, it checks behind with {rate} of its strongest hands."


def sentence_for_line(line: Ending, part: Part, share: float) -> str:
    """`share` is of all the hands."""
    moves, each = str(line).partition(": ")[2], part.bb_per_100 / 100 / share
    return (
        f'It loses {each:,.1f} big blinds a time when the betting ends {street_in_words(line.street)} with "{moves}", '
        f"as it did in {part.hands:,} hand{'s' * (part.hands > 1)}. That shows where to look, and proves no fault."
    )


def street_in_words(street: int) -> str:
    return "before the flop" if street == PREFLOP else f"on the {STREETS[street]}"


def _faced(cell: HabitCell, totals: Totals) -> str:
    if cell.facing == NOTHING:
        return "just the blinds"
    move = (("raise", "re-raise") if cell.street == PREFLOP else ("bet", "raise"))[cell.facing - BET]
    if cell.setting in _SIZES or move != "bet":
        return _SIZES.get(cell.setting, "a {}").format(move)
    folding = totals.mark if cell.habit == Habit.OVERFOLDING else 1 - totals.mark
    return f"a bet (typically {folding / (1 - folding):.0%} of the pot)"
