"""The peers, each used as its own documentation shows, heads-up at 100 big blinds."""

import logging
import random
import warnings
from collections.abc import Callable
from typing import Any

import pettingzoo

from benchmarks.ours import HANDS, agent_iter_loop
from benchmarks.timing import Work
from omaha_env.extras import require

_SHOWDOWNS = 100_000
_HOLDEM = (
    "universal_poker(betting=nolimit,numPlayers=2,numRounds=4,blind=2 1,firstPlayer=2 1 1 1,numSuits=4,numRanks=13,"
    "numHoleCards=2,numBoardCards=0 3 1 1,stack=200 200,bettingAbstraction=fcpa)"
)


def pettingzoo_holdem(stock_sampler: bool = False) -> Work:
    require("rlcard", "bench")
    with warnings.catch_warnings(action="ignore"):
        return agent_iter_loop(pettingzoo.make("aec", "classic/texas_holdem_no_limit-v6"), 20, stock_sampler)


def open_spiel_holdem() -> Work:
    return _open_spiel_loop(
        require("pyspiel", "bench").load_game(_HOLDEM), 300, lambda state: state.observation_tensor()
    )


def open_spiel_omaha() -> Work:
    """It has no observation vector, only text, and an action for each amount."""
    require("open_spiel.python.games.pokerkit_wrapper", "bench")
    logging.getLogger("absl").setLevel(logging.ERROR)  # it warns of every one-chip all-in
    settings = {"variant": "PotLimitOmahaHoldem", "blinds": "1 2", "stack_sizes": "200 200"}
    game = require("pyspiel", "bench").load_game("python_pokerkit_wrapper", settings)
    return _open_spiel_loop(game, 2, lambda state: state.observation_string(state.current_player()))


def _open_spiel_loop(game: Any, hands: int, observe: Callable[[Any], Any]) -> Work:
    rng = random.Random(0)

    def work() -> int:
        decisions = 0
        for _ in range(hands):
            state = game.new_initial_state()
            while not state.is_terminal():
                if not state.is_chance_node():
                    observe(state)
                    decisions += 1
                state.apply_action(rng.choice(state.legal_actions()))
        return decisions

    return work


def pokerkit_omaha() -> Work:
    """It has no observation vector, so none is built."""
    pokerkit, rng = require("pokerkit", "bench"), random.Random(0)
    game = pokerkit.PotLimitOmahaHoldem(tuple(pokerkit.Automation), True, 0, (1, 2), 2)

    def work() -> int:
        decisions = 0
        for _ in range(10):
            state = game(200, 2)
            while state.status:
                choices = [0] + [-1] * state.can_fold()
                if state.can_complete_bet_or_raise_to():
                    least = state.min_completion_betting_or_raising_to_amount
                    most = state.max_completion_betting_or_raising_to_amount
                    choices += sorted({least + (most - least) * quarter // 4 for quarter in range(5)})
                choice = rng.choice(choices)
                if choice > 0:
                    state.complete_bet_or_raise_to(choice)
                elif choice == 0:
                    state.check_or_call()
                else:
                    state.fold()
                decisions += 1
        return decisions

    return work


def poker_equity() -> Work:
    library = require("poker_equity", "bench")
    return lambda: library.chunk_from_text("omaha", HANDS, samples=_SHOWDOWNS, threads=1)["samples"]


def xiapl() -> Work:
    simulation, card, utils = (require(f"xiapl.{name}", "bench") for name in ("simulation", "card", "utils"))
    hands = [utils.cards_to_mask([card.Card.from_string(hand[at : at + 2]) for at in (0, 2, 4, 6)]) for hand in HANDS]
    options = simulation.SimulationOptions.mc_seeded(_SHOWDOWNS, 0)
    options.threads = 1
    return lambda: simulation.calculate_equity(hands, 0, options, game=simulation.GameType.Plo).trials
