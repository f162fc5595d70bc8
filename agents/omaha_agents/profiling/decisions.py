"""One record for each decision that the agent is asked: where it stood, and the chance that it gave to each move."""

import numpy as np

from omaha_agents.belief.cards import card_sets
from omaha_agents.belief.pots import balanced_bluffs, pot_fractions, pots_after_call
from omaha_agents.belief.states import shown_boards
from omaha_agents.play.asking import Choices
from omaha_env.game.dealer import Dealer
from omaha_env.kernels import BOARD_CARDS, CALL_ORDER, FOLD_ORDER, NOBODY, PREFLOP

OWN_PLAY, SPARRING, DEALT_THE_NUTS, STEERED, RESTACKED = range(5)
"""The parts of a profile. The last three have picked cards, so they count only towards warnings. In the last two the
agent's moves are not played, and the last has other stacks than the game's."""
SIZES = {"up to 20%": 0.2, "20 to 40%": 0.4, "40 to 60%": 0.6, "60 to 85%": 0.85, "85 to 100%": 1, "over the pot": None}
"""Bets as shares of the pot, each with its upper end. A raise is what it adds, over the pot after a call."""
_SIZE_ENDS = np.array([end for end in SIZES.values() if end]) + 1e-6

DECISION = np.dtype(
    [
        ("part", np.int8),
        ("hand", np.int32),
        ("moves_before", np.int16),
        ("button", np.int8),
        ("position", np.int8),  # clockwise from the button
        ("hole", np.int64),
        ("board", np.int64),
        ("cards", np.uint8, BOARD_CARDS),  # of the board, in the order dealt
        ("street", np.int8),
        ("opponents", np.int8),
        ("raises", np.uint8),  # in this round, by anyone; a first bet counts
        ("has_raised", np.bool_),  # in this round
        ("has_acted", np.bool_),  # in this round
        ("after_limp", np.bool_),
        ("is_last", np.bool_),  # a check or call ends the round
        ("led_preflop", np.bool_),  # it made the last raise before the flop
        ("may_raise", np.bool_),
        ("price", np.float32),  # the call, as a share of the pot after it
        ("tie_pays", np.bool_),  # a pot that is split with every opponent is still better than a fold
        ("bet_faced", np.float32),  # the size of the last bet or raise, as far as it can be called
        ("order", np.int64),  # the move that was drawn
        ("fold", np.float32),
        ("call", np.float32),  # or check
        ("raise", np.float32),
        ("illegal", np.float32),
        ("sizes", np.float32, len(SIZES)),  # these add up to "raise"
        ("balanced_bluffs", np.float32, len(SIZES)),  # the same, times the share of bluffs that balances each bet
    ]
)


def size_of(shares: np.ndarray) -> np.ndarray:
    """Places in SIZES."""
    return _SIZE_ENDS.searchsorted(shares)


def situations(dealer: Dealer, rows: np.ndarray) -> np.ndarray:
    """DECISION records for the actors at these tables, with all that the tables tell."""
    tables, players, out = dealer.records, dealer.rules.players, np.zeros(len(rows), DECISION)
    seats, streets, (to_call, least, _) = dealer.actors(rows), tables["street"][rows], dealer.prices(rows).T
    live, all_in, acted = (_by_seat(tables[name][rows], players) for name in ("live", "all_in", "acted"))
    places, raises = np.arange(len(rows)), tables["raises"][rows, :players, streets]
    bets, others = tables["seats"]["bet"][rows, :players], np.arange(players) != seats[:, None]
    pots = pots_after_call(dealer, rows)

    out["button"] = buttons = tables["button"][rows]
    out["position"], out["street"] = (seats - buttons) % players, streets
    out["hole"], out["board"] = tables["seats"]["hole"][rows, seats], card_sets(shown_boards(dealer, rows))
    out["cards"] = tables["board"][rows]
    out["opponents"], out["may_raise"] = live.sum(axis=1) - 1, least > 0
    out["raises"], out["has_raised"] = np.minimum(raises.sum(axis=1), 255), raises[places, seats] > 0
    out["has_acted"] = acted[places, seats]
    out["after_limp"] = (streets == PREFLOP) & (acted & live & others).any(axis=1)
    out["is_last"] = ~(live & others & ~all_in & (~acted | (bets < tables["price"][rows, None]))).any(axis=1)
    out["price"], out["bet_faced"] = to_call / pots, to_call / np.maximum(pots - 2 * to_call, 1)

    # Such a split returns a seat's own chips less their rake, and a later raise may take all its chips in.
    invested, stacks = (tables["seats"][name][rows, seats] for name in ("invested", "stack"))
    rake = dealer.rules.rake * (invested + np.where(out["is_last"], to_call, stacks))
    out["tie_pays"] = np.minimum(rake, (dealer.rules.rake_cap or np.inf) / 2) <= invested
    return out


def add_choices(out: np.ndarray, dealer: Dealer, rows: np.ndarray, choices: Choices) -> None:
    orders, chances = choices.orders, choices.probabilities
    out["fold"], out["call"] = ((chances * (orders == order)).sum(axis=1) for order in (FOLD_ORDER, CALL_ORDER))
    raising, shares = chances * (orders > CALL_ORDER), pot_fractions(dealer, rows, orders)
    out["raise"], sizes = raising.sum(axis=1), size_of(shares)
    balancing = raising * balanced_bluffs(shares)
    for size in range(len(SIZES)):
        out["sizes"][:, size] = raising.sum(axis=1, where=sizes == size)
        out["balanced_bluffs"][:, size] = balancing.sum(axis=1, where=sizes == size)
    if choices.slips is not None:
        out["illegal"] = (chances * choices.slips).sum(axis=1)


class PreflopRaises:
    """Who made the last raise before the flop at each table, and how large it was. The tables forget both."""

    def __init__(self, dealer: Dealer) -> None:
        self._dealer, raises = dealer, dealer.records["raises"][:, :, PREFLOP]
        self._sizes = np.ones(len(raises))
        last = dealer.records["seats"]["last_raise"][:, :, PREFLOP].argmax(axis=1)  # in a spot's line
        self._raisers = np.where(raises.any(axis=1), last, NOBODY)

    def note(self, rows: np.ndarray, orders: np.ndarray) -> None:
        """Before these orders are played."""
        raised = (orders > CALL_ORDER) & (self._dealer.records["street"][rows] == PREFLOP)
        rows, orders = rows[raised], orders[raised]
        self._raisers[rows] = self._dealer.actors(rows)
        self._sizes[rows] = pot_fractions(self._dealer, rows, orders[:, None])[:, 0]

    def add_to(self, out: np.ndarray, rows: np.ndarray) -> None:
        out["led_preflop"] = self._raisers[rows] == self._dealer.actors(rows)
        out["bet_faced"] = np.where(out["street"] == PREFLOP, self._sizes[rows], out["bet_faced"])


def _by_seat(seats: np.ndarray, players: int) -> np.ndarray:
    return seats[:, None] >> np.arange(players) & 1 > 0
