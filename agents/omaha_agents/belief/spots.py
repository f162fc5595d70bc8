"""The spots that have exact answers. Their hands have the button on the last seat, so a seat is a spot's place."""

from omaha_agents.belief.cards import merged, substitutes_in
from omaha_agents.belief.ranges import RankedRange
from omaha_agents.belief.showdowns import ExactShowdowns, HeadsUpShowdowns, MultiwayShowdowns
from omaha_env import Hand, Rules
from omaha_env.cards import HIDDEN
from omaha_env.game.opening import opening_of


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


def spot_showdowns(rules: Rules) -> ExactShowdowns:
    """Between the ranges of a river spot."""
    opening, ranges = opening_of(rules), []
    for holdings, weights in map(opening.holdings, range(rules.players)):
        ranges.append(RankedRange.of(holdings, opening.known, rules.hi_lo, weights))
    return HeadsUpShowdowns(ranges) if rules.players == 2 else MultiwayShowdowns(ranges)


def merged_showdowns(rules: Rules) -> HeadsUpShowdowns:
    """Likewise heads-up, where hands that nothing in the spot tells apart count as one."""
    opening = opening_of(rules)
    listed = [opening.holdings(place) for place in range(2)]
    substitutes = substitutes_in(listed, opening.known, rules.hole_cards)
    canonical = (merged(*each, substitutes) for each in listed)
    ranges = [RankedRange.of(holdings, opening.known, rules.hi_lo, weights) for holdings, weights in canonical]
    return HeadsUpShowdowns(ranges, substitutes)
