import random

import pytest

from omaha_env import Hand, Move, Rules, env
from tests.support import GAMES, play, play_out, random_move, random_rules, real_table_rules


def told(hand, seat=None):
    return [(event.kind, event.seat, event.amount or "".join(event.cards)) for event in hand.events(seat)]


def test_a_hand_with_everything_in_it():
    rules = Rules(players=3, betting="no-limit", hi_lo=True, ante=1, big_blind_ante=2, straddle=4, stacks=(21, 43, 61))
    hand = play(
        Hand(rules, seed=0, holes=["As2s9d9c", "KsKhQdJd", "QsQhTdTc"], board="3c4d8hKc7s"), "c c c c c r56 c c"
    )
    hand.muck(2)
    assert told(hand) == [
        *[("ante", 0, 1), ("ante", 1, 1), ("ante", 2, 1)],
        *[("small blind", 0, 1), ("big blind", 1, 2), ("big-blind ante", 1, 2), ("straddle", 2, 4)],
        *[("hole", 0, "As9d9c2s"), ("hole", 1, "KsKhQdJd"), ("hole", 2, "QsQhTdTc")],
        *[("call", 0, 3), ("call", 1, 2), ("check", 2, ""), ("board", None, "3c4d8h")],
        *[("check", 0, ""), ("check", 1, ""), ("bet", 2, 56), ("call", 0, 16), ("call", 1, 36), ("return", 2, 20)],
        *[("muck", 2, ""), ("show", 0, "As9d9c2s"), ("show", 1, "KsKhQdJd")],
        *[("board", None, "Kc"), ("board", None, "7s"), ("award", 1, 33), ("award", 0, 32), ("award", 1, 40)],
    ]
    assert [(event.pot_index, event.half) for event in hand.events()[-3:]] == [(0, "high"), (0, "low"), (1, None)]
    assert "Qs" not in str(hand.events(0)) and "Ks" in str(hand.events(0))


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("random_rules", [random_rules, real_table_rules])
def test_the_chips_after_each_event_are_the_engines(game, random_rules):
    rng = random.Random(game)
    for seed in range(15):
        rules = random_rules(game, rng)
        hand, earlier = Hand(rules, seed, rng.randrange(rules.players)), ()
        while True:
            events = hand.events()
            assert events[: len(earlier)] == earlier
            assert events[-1].stacks == hand.stacks and events[-1].bets == hand.bets
            assert events[-1].pot == (0 if hand.is_over else hand.pot)
            assert [card for event in events if event.kind == "board" for card in event.cards] == list(hand.board)
            if hand.is_over:
                break
            earlier = events
            random_move(hand, rng)
        raked = 0
        for event in events:
            raked += event.amount * (event.kind == "rake")
            assert sum(event.stacks) + event.pot + raked == sum(rules.seat_stacks)
        assert raked == hand.rake
        assert tuple(event.move for event in events if event.move) == hand.actions


@pytest.mark.parametrize("game", list(GAMES)[::5])
def test_a_seats_history_owes_nothing_to_cards_that_it_has_not_seen(game):
    rng = random.Random(game)
    for seed in range(15):
        hand = Hand(random_rules(game, rng), seed)
        while len(hand.live) > 1 and not hand.is_over:
            random_move(hand, rng)
            assert hand.redeal(0, seed).events(0) == hand.events(0)


def test_empty_seats_and_a_dead_small_blind():
    assert told(Hand(Rules(players=3, dead_small_blind=True), seed=0))[0] == ("big blind", 0, 2)
    game = env("nlo", players=3, stacks=(4, 50, 50), session_hands=9, rebuy=False, straddle=4)
    game.reset(seed=0, options={"holes": ["2c3d7h8s", "AsAhKsKh"], "board": "AdAc9hJsKd"})
    for _ in game.agent_iter():
        if game.previous_hand:
            break
        game.step(1)
    assert [kind for kind, _, _ in told(game.hand)] == ["small blind", "big blind", "hole", "hole"]


def test_applying_a_hands_moves_or_their_text_plays_it_again():
    rng = random.Random(0)
    for seed, game in enumerate(GAMES):
        hand = play_out(Hand(random_rules(game, rng), seed), rng)
        for spell in (lambda move: move, str):
            again = Hand(hand.rules, seed)
            for move in hand.actions:
                again.apply(spell(move))
            assert again.events() == hand.events()


@pytest.mark.parametrize(
    ("move", "message"),
    [
        (Move(0, "preflop", "fold", 0, False), "seat 1 is to act"),
        (Move(1, "flop", "fold", 0, False), "to act .preflop"),
        (Move(1, "preflop", "check", 0, False), "1 to call, so cannot check"),
        (Move(1, "preflop", "call", 5, False), "1 to call, so cannot call 5"),
        (Move(1, "preflop", "raise", 7, False), "from 4 to 6"),
        (Move(1, "preflop", "rase", 6, False), "did you mean 'raise'"),
        ("r6 c", "not one move"),
        ("raise to 9", "from 4 to 6"),
        (2, "of type Move"),
    ],
)
def test_a_move_that_does_not_fit_is_refused_and_changes_nothing(move, message):
    hand = Hand("plo", seed=0)
    with pytest.raises(ValueError, match=message):
        hand.apply(move)
    assert hand.events() == Hand("plo", seed=0).events()
