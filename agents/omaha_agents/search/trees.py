"""The bet sizes that a search weighs."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from omaha_agents.belief.states import Orders, PublicStates
from omaha_agents.belief.tree import BettingTree, Sequences
from omaha_agents.translation import nearest
from omaha_env import ActionMenu
from omaha_env.game.moves import RIVER, TURN
from omaha_env.kernels import CALL_ORDER

Sizes = Sequence[Sequence[float] | None]
"""As shares of the pot, by the bets so far in the round. None is all of the menu's. The last holds from then on."""
# The searcher needs nearly all of the policy's sizes, or the claims are those of a weaker policy than the real one.
_ON_RIVER: tuple[Sizes, Sizes] = (None, (0, 0.5, 1), (1,)), (None, None, (0, 1), (1,))
_ON_TURN: tuple[Sizes, Sizes] = ((0.33, 0.67, 1), (1,)), (None, (1,))
_AFTER_TURN: tuple[Sizes, Sizes] = ((1,), (1,), ()), ((1,), (1,), ())
"""Each is the searcher's and then its opponent's."""
_MOST_RAISES = {TURN: 3, RIVER: 6}  # after which the searcher makes no more. Fixed limit may have no cap


def search_tree(
    root: PublicStates, menu: ActionMenu, seats: tuple[int, int], searcher: int, first: Orders, most_whole: int
) -> BettingTree:
    """With the whole menu if that makes up to `most_whole` decisions. A `first` bet is the only size at the root."""
    if most_whole:
        with contextlib.suppress(ValueError):
            return BettingTree(root, partial(_orders, menu, None, first, root), most_whole, seats)
    return BettingTree(root, partial(_orders, menu, searcher, first, root), None, seats)


def _orders(
    menu: ActionMenu,
    searcher: int | None,
    first: Orders,
    root: PublicStates,
    states: PublicStates,
    sequences: list[Sequences],
) -> Iterator[list[int]]:
    records, began = states.dealer.records, int(root.streets[0])
    earlier = (states.streets == began) * root.raises_on(root.streets)
    facts = (
        states.actors,
        states.streets,
        states.raises_on(states.streets),
        earlier,
        records["price"],
        records["pot"] + states.prices[:, 0],
    )
    for orders, own, (actor, street, bets, before, price, pot) in zip(
        states.legal_orders(menu), sequences, np.column_stack(facts).tolist(), strict=True
    ):
        passive = [each for each in orders if each <= CALL_ORDER]
        raises = orders[len(passive) :]
        by_bets = (_AFTER_TURN if street > began else _ON_RIVER if street == RIVER else _ON_TURN)[actor != searcher]
        shares = by_bets[min(bets, len(by_bets) - 1)]
        if first and not any(own):
            yield [*passive, *first]
        elif searcher is None or shares is None or not raises:
            yield orders
        elif actor == searcher and bets - before >= _MOST_RAISES[street]:
            yield passive
        else:
            yield passive + sorted({raises[nearest(max(price + round(share * pot), 1), raises)] for share in shares})
