import contextlib
import random

import pytest

from omaha_agents.advice.hands import described_hand
from omaha_env import Hand, Rules
from omaha_env.game.display.wording import position
from omaha_env.game.notation import play_written, read_moves
from tests.support import GAMES, play_out, random_rules


def moves_of(text, game="plo", **changes):
    hand = Hand(Rules.preset(game, **changes), seed=0)
    for move in read_moves(text):
        play_written(hand, move)
    return ", ".join(map(str, hand.actions))


@pytest.mark.parametrize(
    "text",
    [
        *("r6 c", "r6c", "R6, C", "raise 6, call", "raise to 6; call 4", "Raises to 6. Calls.", "pot call", "6, c"),
        *("3bb c", "r3bb c", "open 3 bb then call", "max, call 6", "100% c", "1x pot, c", "raise6 c", "r6-c", "r6.0 c"),
    ],
)
def test_a_raise_and_a_call_as_people_write_them(text):
    assert moves_of(text) == "raise to 6, call 4"


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        *(("bet 1/2 pot", 6), ("half pot", 6), ("half-pot", 6), ("0.75 pot", 9), (".75 pot", 9), ("b 33%", 4)),
        *(("min", 2), ("b2.5bb", 5), ("bet pot", 12), ("2x pot", 24), ("r1,200", 1200), ("7", 7)),
    ],
)
def test_bet_sizes(text, amount):
    assert moves_of(f"r6 c, {text}", "nlo", stacks=5000).endswith(f"bet {amount}")


@pytest.mark.parametrize(
    ("text", "game", "moves"),
    [
        ("r6 pot", "plo", "raise to 6, raise to 18"),
        ("r6 3-bet 18 f", "plo", "raise to 6, raise to 18, fold"),
        ("c 3bb", "plo", "call 1, raise to 6"),
        ("cx xx", "plo", "call 1, check, check, check"),
        ("rrc b", "flo", "raise to 4, raise to 6, call 2, bet 2"),
        ("all in, shove", "nlo", "raise to 200 (all-in), call 198 (all-in)"),
    ],
)
def test_sequences(text, game, moves):
    assert moves_of(text, game) == moves


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("cal", "'cal' is not a move"),
        ("check", "with 1 to call"),
        ("call 5", "costs 1 here, not 5"),
        ("raise", "needs an amount, from 4 to 6"),
        ("r7", "from 4 to 6, not 7"),
        ("all-in", "from 4 to 6, not 200"),
        ("r4.5", "chips are whole"),
        ("r" + "9" * 5000, "is not a move|needs an amount"),
    ],
    ids=lambda value: value[:12],
)
def test_wrong_moves_name_their_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        moves_of(text)


@pytest.mark.parametrize("game", GAMES)
def test_it_reads_the_moves_that_the_engine_prints(game):
    rng = random.Random(game)
    hand = play_out(Hand(random_rules(game, rng), seed=0), rng)
    again = Hand(hand.rules, seed=0)
    for move in read_moves(", ".join(map(str, hand.actions))):
        play_written(again, move)
    assert again.actions == hand.actions


def test_any_text_gives_a_spot_or_a_value_error():
    rng, rules, spots = random.Random(0), Rules.preset("nlo", players=3), 0
    parts = [*"rbcfx/|%.,- 0169½²٣\0", " ", "pot", "bb", "all-in", "flop:", "half", "1/0", "to", "call"]
    for _ in range(1500):
        with contextlib.suppress(ValueError):
            spots += not described_hand(rules, "AsKsQdJd", "", "".join(rng.choices(parts, k=rng.randint(1, 6)))).is_over
    assert spots > 20


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({"players": 2}, "big blind, button"),
        ({"players": 3}, "small blind, big blind, button"),
        ({"players": 4}, "small blind, big blind, cutoff, button"),
        ({"players": 5}, "small blind, big blind, under the gun, cutoff, button"),
        ({"players": 7}, "small blind, big blind, under the gun, under the gun + 1, hijack, cutoff, button"),
        ({"players": 4, "straddle": 4}, "small blind, big blind, straddle, button"),
    ],
)
def test_positions(changes, names):
    hand = Hand(Rules(**changes), seed=0)
    assert ", ".join(position(hand, seat) for seat in range(hand.rules.players)) == names
