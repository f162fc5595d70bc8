"""Which games have exact answers. Their hands have the button on seat 1, so a seat is also a spot's place."""

from omaha_env import Hand, Rules
from omaha_env.game.cards import HIDDEN


def why_not_a_river(rules: Rules) -> str | None:
    """What keeps a game from having exact answers, if anything."""
    if not rules.start:
        return "this game is no spot"
    if rules.players != 2:
        return f"this spot has {rules.players} players"
    if (street := Hand(rules, seed=0).street) != "river":
        return f"this spot starts {'before the flop' if street == 'preflop' else f'on the {street}'}"
    return "this spot's board has random cards" if HIDDEN in (rules.start.board or HIDDEN) else None


def river_of(rules: Rules) -> Hand:
    """A hand at the spot's start."""
    if cause := why_not_a_river(rules):
        raise ValueError(f"exact answers are for heads-up spots on one river, such as river-textbook, and {cause}")
    return Hand(rules, seed=0)
