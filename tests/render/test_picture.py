import base64
import io
import random
from itertools import combinations

import numpy as np
import pytest
from PIL import Image

from omaha_env import Hand, Rules, env
from omaha_env.game.display import pieces
from omaha_env.game.display.picture import HEIGHT, WIDTH, arrange
from omaha_env.game.display.pieces import chips_text
from omaha_env.game.display.shapes import corner
from omaha_env.game.display.snapshot import snapshot_of
from omaha_env.render.picture import draw_table
from tests.support import GAMES, play_out, random_move, random_rules

TABLES = [(cards, players) for cards, most in ((4, 10), (5, 9), (6, 7)) for players in range(2, most + 1)]
AWKWARD_NAMES = ["W" * 300, "José Müller", "李雷", "", "a\nb", "runs/first/policy.npz", "x", "y", "z", "Wm" * 9]


def pixels(hand, viewer=None):
    return draw_table(hand, viewer).tobytes()


def assert_tidy(view):
    boxes = []
    for sprite, x, y in arrange(view):
        left, top = corner(sprite, x, y)
        box = np.array(sprite.getbbox()) + (left, top) * 2
        assert min(box) >= 0 and box[2] <= WIDTH and box[3] <= HEIGHT
        boxes.append(box.tolist())
    for one, other in combinations(boxes, 2):
        assert min(one[2], other[2]) <= max(one[0], other[0]) or min(one[3], other[3]) <= max(one[1], other[1])


@pytest.mark.parametrize(("cards", "players"), TABLES)
def test_nothing_overlaps_at_the_most_crowded(cards, players):
    stacks = [88_888_888 - 1_000_000 * seat for seat in range(players)]
    hand = Hand(Rules(players, "no-limit", hi_lo=True, hole_cards=cards, stacks=stacks), seed=players)
    while not hand.is_over:
        hand.raise_to(hand.raise_range[1]) if hand.raise_range else hand.check_or_call()
    view = snapshot_of(hand, None, AWKWARD_NAMES[:players])
    for chips in ({"won_high": 88_888_888}, {"won_high": 0, "won_low": 0, "bet": 88_888_888}):
        seats = tuple(seat._replace(**chips) for seat in view.seats)
        for button in range(players):
            assert_tidy(view._replace(seats=seats, button=button))


@pytest.mark.parametrize("game", GAMES)
def test_no_hidden_card_changes_a_pixel(game):
    rng = random.Random(game)
    hand = Hand(random_rules(game, rng), seed=1)
    viewer = rng.randrange(hand.rules.players)
    for _ in range(rng.randrange(12)):
        if not hand.is_over:
            random_move(hand, rng)
    for _ in range(2):
        assert pixels(hand, viewer) == pixels(hand.redeal(viewer, seed=2), viewer)
        assert_tidy(snapshot_of(hand, viewer))
        play_out(hand, rng)


@pytest.mark.parametrize("runs", [2, 3, 4])
def test_every_board_is_drawn(runs):
    hand = Hand(Rules(players=3, stacks=(2, 2, 2), hi_lo=True), seed=1)
    while not hand.is_over:
        hand.check_or_call()
    hand.run_out(runs)
    view = snapshot_of(hand)
    assert_tidy(view)
    other = view._replace(further_boards=(*view.further_boards[:-1], view.further_boards[-1][::-1]))
    assert pieces.board(view).tobytes() != pieces.board(other).tobytes()


def test_visible_cards_change_the_picture():
    hand = Hand("plo", seed=0)
    assert pixels(hand) != pixels(hand.redeal(0, seed=1))
    assert pixels(hand, 1) != pixels(hand.redeal(0, seed=1), 1)


def test_a_mucked_hand_stays_hidden():
    hand = Hand("plo", seed=0)
    while not hand.is_over:
        hand.check_or_call()
    assert snapshot_of(hand, 0).seats[1].cards == hand.holes[1]
    hand.muck(1)
    assert pixels(hand, 0) == pixels(hand.redeal(0, seed=1), 0)


def test_side_pots_are_shown_before_the_hand_is_over():
    hand = Hand(Rules(3, "no-limit", big_blind_ante=2, stacks=(10, 100, 100)), seed=0)
    hand.raise_to(30)
    hand.check_or_call()
    hand.check_or_call()
    hand.raise_to(5)
    view = snapshot_of(hand, 0)
    assert {title: pot.amount for title, pot in view.pots.items()} == {"Main pot": 32, "Side pot 1": 40}
    assert (view.pot, hand.actor, hand.invested) == (77, 2, (10, 37, 30))


def test_a_seat_that_was_left_is_empty():
    game = env("nlo", players=3, stacks=[2, 50, 50], session_hands=50, rebuy=False)
    game.reset(seed=0)
    while all(game.hand.holes):
        game.step(None if game.terminations[game.agent_selection] else 1)
    view = snapshot_of(game.hand)
    assert [len(seat.cards) for seat in view.seats] == [0, 4, 4]
    assert_tidy(view)


@pytest.mark.parametrize(
    ("chips", "text"), [(99_999_999, "99,999,999"), (123_456_789, "123.5M"), (10**9 - 1, "1B"), (10**13, "10T")]
)
def test_huge_amounts_are_shortened(chips, text):
    assert chips_text(chips) == text


@pytest.mark.parametrize(("options", "cause"), [({"viewer": 2}, "viewer"), ({"names": ["one"]}, "each of the 2 seats")])
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        draw_table(Hand("plo", seed=0), **options)


def test_a_hand_displays_itself():
    hand = Hand("plo", seed=0)
    forms = hand._repr_mimebundle_()
    assert forms["text/plain"] == str(hand)
    assert Image.open(io.BytesIO(base64.b64decode(forms["image/png"]))).tobytes() == pixels(hand)
