"""Going between hands and tables, copying rows, and expected payoffs."""

import itertools

import numpy as np
import pytest

from omaha_env import ActionMenu, Hand, Rules, Tables, phh, sample_actions
from omaha_env.game.cards import CARD_NAMES
from tests.support import play


def in_mid_play(**options):
    tables, rng = Tables(Rules(players=3, hi_lo=True), 24, seed=0, **options), np.random.default_rng(0)
    step = tables.reset()
    for _ in range(5):
        step = tables.step(sample_actions(step.action_mask * [1, 9, 1, 1, 1, 1, 1], rng))
    return tables, step


def test_tables_become_hands_and_those_become_the_same_tables():
    tables, step = in_mid_play(features=True)
    hands = [tables.hand_at(row) for row in range(24)]
    assert np.array_equal([tables.layout.observe(hand) for hand in hands], step.observation)
    again = Tables.from_hands(hands, features=True)
    np.testing.assert_equal(again.current()[:3], step[:3])
    for _ in range(20):
        np.testing.assert_equal(again.step(np.ones(24, int)), tables.step(np.ones(24, int)))
    assert np.array_equal([tables.layout.observe(hand) for hand in hands], step.observation)


def test_a_hand_from_a_table_has_its_history_from_there_on_and_is_never_written_as_if_whole(tmp_path):
    tables = Tables("plo", 1, seed=0)
    tables.reset()
    button = tables.hand_at(0).button
    assert tables.hand_at(0).events() == Hand("plo", 0, button).events()
    tables.step([6]), tables.step([1])
    hand, whole = play(tables.hand_at(0), "r4 f").copy(), play(Hand("plo", 0, button), "r6 c r4 f")
    assert [event.kind for event in hand.events()] == ["hole", "hole", "board", "bet", "fold", "return", "award"]
    assert hand.events()[2:] == whole.events()[-5:]
    with pytest.raises(ValueError, match="lacks its earlier moves"):
        phh.write(tmp_path / "part.phh", hand)


def test_tables_from_hands_keep_fixed_cards_stacks_and_finished_hands():
    fixed, over = Hand(Rules(stacks=(30, 50)), seed=0, holes=["AsKsQdJd"]), play(Hand("plo", seed=0), "f")
    tables = Tables.from_hands([play(fixed.copy(), "r5"), over], auto_reset=False)
    assert tables.deal_at(0).events() == fixed.events()
    step = tables.current()
    assert step.done.tolist() == [False, True] and not step.observation[1].any() and not step.action_mask[1].any()


@pytest.mark.parametrize(
    ("hands", "options", "message"),
    [
        ([], {}, "at least one Hand"),
        ([Hand("plo", seed=0), Hand(Rules(ante=1), seed=0)], {}, "hand 1 differs from the first in ante"),
        ([play(Hand("plo", seed=0), "f")], {}, "hand 0 is over"),
        ([Hand(Rules(stacks=20), seed=0), Hand("plo", seed=0)], {"exact": True}, "hand 1 has a stack beyond"),
    ],
)
def test_hands_that_make_no_tables_are_refused(hands, options, message):
    with pytest.raises(ValueError, match=message):
        Tables.from_hands(hands, **options)


def test_copies_of_rows_play_on_alone():
    tables, step = in_mid_play()
    rows = [5, 2, 5]
    copies = tables.copy(rows)
    np.testing.assert_equal(copies.current().observation, step.observation[rows])
    moved = copies.step(np.ones(3, int))
    np.testing.assert_equal(tables.current()[:3], step[:3])
    np.testing.assert_equal(moved.observation, tables.step(np.ones(24, int)).observation[rows])
    for wrong in ([24], [-1], []):
        with pytest.raises(ValueError, match=r"from [01] to"):
            tables.copy(wrong)


def test_expected_payoffs_are_the_mean_over_every_board():
    rules, holes = Rules.preset("nlo8", players=3, stacks=(11, 30, 30)), ["As2s9d9c", "KsKhQdJd", "Ah3hTdTc"]
    rest = [card for card in CARD_NAMES if card not in "".join(holes) + "4c5dKc"]
    hands = [
        play(Hand(rules, seed=0, holes=holes, board=["4c5dKc", *cards]), "c c c c r28 c c")
        for cards in itertools.combinations(rest, 2)
    ]
    expected = np.mean([hand.payoffs for hand in hands], axis=0)
    assert hands[0].expected_payoffs() == pytest.approx(expected)
    assert Tables.from_hands(hands[:2], auto_reset=False).expected_payoffs([1])[0] == pytest.approx(expected / 2)


def test_the_action_constants_name_the_menus_actions():
    menu, hand = ActionMenu("plo", exact=True), Hand("plo", seed=0)
    moves = [menu.move(hand, action) for action in (menu.FOLD, menu.CALL, 5 + menu.EXACT_OFFSET)]
    assert [*map(str, moves), str(ActionMenu("plo").move(hand, menu.LEAST))] == [
        "fold",
        "call 1",
        "raise to 5",
        "raise to 4",
    ]
