"""Each hand's strategy at one decision of a solved spot, and the value of each move."""

import dataclasses
import os

import numpy as np

from omaha_agents.belief.runouts import runouts_of
from omaha_agents.belief.spots import spot_hands, spot_showdowns
from omaha_agents.belief.traversal import Traversal
from omaha_agents.belief.tree import Node
from omaha_agents.policies.stored import StoredPolicy
from omaha_agents.search.locks import decision_after, runouts_showing
from omaha_agents.search.policy import SpotPolicy
from omaha_env.cards import CARD_NAMES, Cards, names_in
from omaha_env.checks import shown
from omaha_env.game.display.wording import position

_ROUNDING = 1e-12  # of all deals: card removal subtracts, and may leave dust in place of 0


@dataclasses.dataclass(frozen=True, eq=False)
class Strategy:
    """The arrays have a row for each of `hands`, and a column for each of `moves`."""

    position: str
    board: tuple[str, ...]
    moves: tuple[str, ...]
    hands: tuple[str, ...] = dataclasses.field(repr=False)
    """All of the seat's range that the board leaves."""
    shares: np.ndarray = dataclasses.field(repr=False)
    """How often the seat has each hand when play comes here. They sum to 1, or are all 0 if it never does."""
    probabilities: np.ndarray = dataclasses.field(repr=False)
    values: np.ndarray = dataclasses.field(repr=False)
    """The chips won from here if all play the solution after that move, so a fold is 0.

    A row is NaN if no opposing hand comes here beside that hand.
    """


def strategy(solution: str | os.PathLike[str] | StoredPolicy, actions: str = "", board: Cards = "") -> Strategy:
    """How a spot that `solve` has solved by CFR plays each hand, after `actions` and on `board`.

    `solution` is the run or its folder. `actions` are the moves since the spot's start, and `board` has the cards that
    have come since. `evaluation.write_csv` takes the result.
    """
    policy = StoredPolicy.load(solution) if isinstance(solution, str | os.PathLike) else solution
    if not isinstance(policy, SpotPolicy):
        raise ValueError(f"{shown(solution)} is no spot solved by CFR: `advise` asks any agent about one hand")
    node, hand = decision_after(policy.tree, actions)
    runouts, showing = runouts_of(policy.rules), np.flatnonzero(runouts_showing(hand, board))
    if len(showing) > runouts.alike[node.street]:
        example = "".join(CARD_NAMES[card] for card in runouts.boards[showing[0], : len(hand.board)])
        raise ValueError(f"this decision is on the {hand.street}, so it needs the board's cards, such as {example}")
    cards = runouts.boards[showing[0], : len(hand.board)]
    holdings, weights = (each[node.seat] for each in spot_hands(policy.rules, False)[:2])
    is_live = holdings & runouts.shown[node.street][showing[0]] == 0
    places = policy.places(node.seat, holdings[is_live], 0)
    reach, met, wins = (
        each.reshape(*each.shape[:-1], len(runouts), -1)[..., showing, :].mean(axis=-2)[..., places]
        for each in _counterfactuals(policy, node)
    )
    masses = weights[is_live] * reach * met
    return Strategy(
        position(hand, node.seat),
        tuple(CARD_NAMES[card] for card in cards),
        tuple(str(hand.move_of(order)) for order in node.orders),
        tuple("".join(names_in(holding)) for holding in holdings[is_live].tolist()),
        masses / (masses.sum() or 1),
        policy.chances(node, int(showing[0]))[:, places].T.astype(float),
        (wins / np.where(met > 0, met, np.nan) + hand.invested[node.seat]).T.round(9) + 0.0,
    )


def _counterfactuals(policy: SpotPolicy, node: Node) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By column: the seat's own chance of coming here, the others' weight, and each move's chips summed over that."""
    tree, seat, showdowns = policy.tree, node.seat, spot_showdowns(policy.rules, policy.is_merged)
    plans = [tree.plan(each, own.astype(float)) for each, own in enumerate(policy.strategies)]
    values = Traversal(tree, showdowns).leaf_values(seat, plans, showdowns.weights)
    for parent, first, end in tree.spans[seat][::-1].tolist():
        values[parent] += (values[first:end] * policy.strategies[seat][first:end]).sum(axis=0)
    others = [plan[row] * own for plan, row, own in zip(plans, node.sequences, showdowns.weights, strict=True)]
    del others[seat]
    met = showdowns.met(seat, *others)
    met[met < _ROUNDING * np.prod([each.sum() for each in others])] = 0
    return plans[seat][node.sequences[seat]], met, values[node.rows]
