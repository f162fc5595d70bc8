"""The game, its states and their observer. A player is a seat, and the button is on the last."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

import numpy as np
import pyspiel

from omaha_env.cards import CARD_NAMES, UNKNOWN, card_set, parse_cards
from omaha_env.checks import shown
from omaha_env.game.actions import ActionMenu
from omaha_env.game.hand import Hand
from omaha_env.game.moves import STREETS, Move
from omaha_env.game.observation import Layout
from omaha_env.game.opening import opening_orders
from omaha_env.game.rules import Game, Rules, as_rules
from omaha_env.kernels import BOARD_CARDS, CARDS, hand_record
from omaha_env.limits import MAX_SEATS
from omaha_env.openspiel.dealing import Dealing, Dealt

PARAMETERS = {"game": "plo", "players": 0, "stacks": 0, "pot_fractions": "", "plain": False, "rules": ""}
"""With their defaults, which leave the game as it is. `rules` is for `load_game`."""
_MOST_CHANCE_EVENTS = 10**6  # with misdeals there is no true bound
_KEPT = 2**15

Line = tuple[int, ...]
"""The players' actions so far."""


def load_game(game: Game = "plo", pot_fractions: Sequence[float] | None = None, plain: bool = False) -> "OmahaGame":
    """As `pyspiel.load_game("omaha", ...)`, but it also takes `Rules`, and bet sizes as numbers."""
    rules = as_rules(game)
    sizes = (
        "" if pot_fractions is None else " ".join(map(str, ActionMenu(rules, pot_fractions).pot_fractions)) or "none"
    )
    return OmahaGame({"rules": _quoted(rules), "pot_fractions": sizes, "plain": plain})


class _Betting(NamedTuple):
    hand: Hand
    """Its cards mean nothing."""
    moves: dict[int, Move]
    player: int
    face_up: int


class OmahaGame(pyspiel.Game):
    """Its actions are those of `menu`, its tensors are observations in `layout`, and its returns are big blinds."""

    def __init__(self, params: Mapping[str, Any] | None = None) -> None:
        given: dict[str, Any] = PARAMETERS | dict(params or {})
        game = Rules.from_dict(json.loads(unquote(given["rules"]))) if given["rules"] else given["game"]
        self.rules = rules = Rules.preset(game, **{name: given[name] for name in ("players", "stacks") if given[name]})
        self.menu, self.layout = ActionMenu(rules, _sizes(given["pot_fractions"])), Layout(rules, plain=given["plain"])
        if set(given["game"]) & set(",=()"):  # a game is saved as text, in which these would cut a file's name
            given |= {"game": PARAMETERS["game"], "rules": _quoted(rules)}
        if given["pot_fractions"]:  # and a lone size would be read back as a number
            given["pot_fractions"] = f"[{' '.join(map(str, self.menu.pot_fractions))}]"
        is_zero_sum, deepest = not (rules.rake or rules.cash_drop), max(rules.seat_stacks) / rules.big_blind
        info = pyspiel.GameInfo(
            num_distinct_actions=self.menu.size,
            max_chance_outcomes=CARDS,
            num_players=rules.players,
            min_utility=-deepest,
            max_utility=(sum(rules.seat_stacks) - min(rules.seat_stacks) + rules.cash_drop) / rules.big_blind,
            utility_sum=0.0 if is_zero_sum else None,
            max_game_length=min(rules.players * (int(deepest) + rules.players + len(STREETS)), 2**30),
        )
        super().__init__(_game_type(is_zero_sum), info, given)
        self._dealing = Dealing(rules)
        self._outcomes, self._betting = lru_cache(_KEPT)(self._dealing.outcomes), lru_cache(_KEPT)(self._played)
        self._key, self._tensor = lru_cache(_KEPT)(self._information), lru_cache(_KEPT)(self._observation)

    def new_initial_state(self) -> "OmahaState":
        return OmahaState(self)

    def state_of(self, hand: Hand) -> "OmahaState":
        """The state with a hand's cards and moves, wherever its button is. A ValueError says if the game has none."""
        holes = [parse_cards(hand.holes[seat]) for seat in hand.seated]
        if self.rules.game_differences(hand.rules) or len(holes) != self.rules.players:
            raise ValueError(f"this game is {self.rules.name} with {self.rules.players} players, and the hand is not")
        cards, state = list(self._dealing.cards_of(holes, parse_cards(hand.board))), self.new_initial_state()
        moves = list(hand.actions[len(opening_orders(self.rules)) :])
        while moves or cards:
            if state.is_chance_node() and cards:
                action, name = cards.pop(0), "card"
            else:
                offered, wanted = self._betting(state._at.line).moves, moves.pop(0)[1:] if moves else None
                action, name = next((each for each, move in offered.items() if move[1:] == wanted), -1), "move"
            if action not in state.legal_actions():
                raise ValueError(f"the hand has a {name} that this game lacks, after: {state}")
            state.apply_action(action)
        return state

    def max_chance_nodes_in_history(self) -> int:
        return _MOST_CHANCE_EVENTS if self.rules.start else self._dealing.hole_cards + BOARD_CARDS

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> "_Observer":
        own = pyspiel.PrivateInfoType.SINGLE_PLAYER
        if (
            params
            or getattr(iig_obs_type, "private_info", own) != own
            or not getattr(iig_obs_type, "public_info", True)
        ):
            raise ValueError("the only observation is a player's own, of its cards and all that is public")
        return _Observer(self.layout)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.get_parameters(),)

    def _played(self, line: Line) -> _Betting:
        before = self._betting(line[:-1]) if line else None
        hand = before.hand.after(before.moves[line[-1]]) if before else Hand(self.rules, seed=0)
        if hand.actor is None:
            return _Betting(hand, {}, pyspiel.PlayerId.TERMINAL, len(hand.board))
        return _Betting(hand, self.menu.legal_moves(hand), hand.actor, len(hand.board))

    def _hand(self, cards: Dealt, line: Line) -> Hand:
        record = hand_record(hand := self._betting(line).hand.copy())
        holes = [card_set(self._dealing.hole(cards, seat)) for seat in range(self.rules.players)]
        board = self._dealing.board(cards)
        unseen = (card for card in range(CARDS) if card not in (*cards, *board))
        record["seats"]["hole"][0, : len(holes)] = holes
        record["board"] = [next(unseen) if card == UNKNOWN else card for card in board]
        return hand

    def _information(self, cards: Dealt, line: Line, seat: int) -> str:
        return self._hand(cards, line).view(seat).key

    def _observation(self, cards: Dealt, line: Line, seat: int) -> np.ndarray:
        return self.layout.observe(self._hand(cards, line), seat)


class _Point(NamedTuple):
    """All of a state. OpenSpiel deep-copies that at every step of a search, and this never changes."""

    cards: Dealt = ()
    line: Line = ()
    player: int = int(pyspiel.PlayerId.CHANCE)

    def __deepcopy__(self, _: Any) -> "_Point":
        return self


class OmahaState(pyspiel.State):
    """Chance's actions are cards, numbered as in `CARD_NAMES`."""

    _at = _Point()

    @property
    def hand(self) -> Hand:
        """A copy of the hand, with every seat's cards. There is none while a card is due."""
        if self.is_chance_node():
            raise ValueError("a chance node has no hand, since a card is still to be dealt")
        return self.get_game()._hand(self._at.cards, self._at.line)

    def current_player(self) -> int:
        return self._at.player

    def is_terminal(self) -> bool:
        return self._at.player == pyspiel.PlayerId.TERMINAL

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return list(self.get_game()._outcomes(self._at.cards).items())

    def returns(self) -> list[float]:
        rules = self.get_game().rules
        return [chips / rules.big_blind for chips in self.hand.payoffs] if self.is_terminal() else [0.0] * rules.players

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> "OmahaState":
        """With all that the player cannot see dealt again, for IS-MCTS."""
        return self.get_game().state_of(self.hand.redeal(player_id, int(probability_sampler() * 2**53)))

    def __str__(self) -> str:
        return self._seen_by(range(self.num_players()))

    def _seen_by(self, seats: Sequence[int]) -> str:
        game = self.get_game()
        parts = [*(game._dealing.hole(self._at.cards, seat) for seat in seats), game._dealing.board(self._at.cards)]
        cards = " ".join("".join(CARD_NAMES[card] for card in part if card != UNKNOWN) or "-" for part in parts)
        return ", ".join([cards, *map(str, game._betting(self._at.line).hand.actions)])

    def _legal_actions(self, player: int) -> list[int]:
        return list(self.get_game()._betting(self._at.line).moves)

    def _apply_action(self, action: int) -> None:
        game, (cards, line, player) = self.get_game(), self._at
        if player == pyspiel.PlayerId.CHANCE:
            if action not in game._outcomes(cards):
                raise ValueError(f"card {action} cannot come here")
            cards = game._dealing.after(cards, action)
        elif action in (betting := game._betting(line)).moves:
            line += (action,)
        else:
            game.menu.move(betting.hand, action)  # which says why it is illegal
        betting = game._betting(line)
        player = pyspiel.PlayerId.CHANCE if game._dealing.is_due(cards, betting.face_up) else betting.player
        self._at = _Point(cards, line, int(player))

    def _action_to_string(self, player: int, action: int) -> str:
        if player == pyspiel.PlayerId.CHANCE:
            return CARD_NAMES[action]
        game = self.get_game()
        return str(game._betting(self._at.line).moves.get(action) or game.menu.names[action])


class _Observer:
    """It gives `View.key` and the environment's observation. While a card is due the tensor is all 0."""

    def __init__(self, layout: Layout) -> None:
        self.tensor = np.zeros(layout.size, np.float32)
        self.dict = {name: self.tensor[at].reshape(layout.shapes[name] or 1) for name, at in layout.slices.items()}

    def set_from(self, state: OmahaState, player: int) -> None:
        self.tensor[:] = 0 if state.is_chance_node() else state.get_game()._tensor(*self._known(state, player))

    def string_from(self, state: OmahaState, player: int) -> str:
        if state.is_chance_node():
            return f"{player}|{state._seen_by([player])}"
        return state.get_game()._key(*self._known(state, player))

    @staticmethod
    def _known(state: OmahaState, seat: int) -> tuple[Dealt, Line, int]:
        """It is alike for all states of an information set, which so share their answer. A showdown shows more."""
        cards = state._at.cards if state.is_terminal() else state.get_game()._dealing.seen_by(state._at.cards, seat)
        return cards, state._at.line, seat


def _quoted(rules: Rules) -> str:
    return quote(json.dumps(rules.to_dict()))


def _sizes(text: str) -> list[float] | None:
    try:
        return [float(size) for size in text.strip("[]").replace(",", " ").split() if size != "none"] if text else None
    except ValueError:
        raise ValueError(
            f'pot_fractions takes shares of the pot, as "0.5 0.75", or "none", not {shown(text)}'
        ) from None


def _game_type(is_zero_sum: bool) -> pyspiel.GameType:
    kinds = pyspiel.GameType
    return pyspiel.GameType(
        short_name="omaha",
        long_name="Omaha poker",
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC,
        information=kinds.Information.IMPERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if is_zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=MAX_SEATS,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=True,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=PARAMETERS,
    )


pyspiel.register_game(_game_type(is_zero_sum=True), OmahaGame)
