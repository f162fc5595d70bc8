"""Hands of real tables: what PHH allows beyond two blinds and one board."""

import random
from decimal import Decimal

import pytest

from omaha_env import Hand, Rules, env, phh
from tests.phh.support import DEAL, FIXTURES, RIVER, refusal, replayed, saved
from tests.phh.test_writing import round_trip
from tests.support import GAMES, play_out, real_table_rules

TABLES = FIXTURES / "tables"


@pytest.mark.parametrize(
    ("name", "payoffs", "checked"),
    [
        ("bomb-pot", (20, -10, -10), True),
        ("button-straddle", (-1, -2, 0, 0, 3), True),
        ("inf-stacks", (-1, -2, 3), False),
        ("posted-blind", (-1, -2, 5, -2, 0), True),
        ("run-it-twice", (0, 0), True),
        ("two-players-small-blind-first", (2, -2), True),
        ("uncallable-raise", (11, -5, -6), True),
        ("unshown-loser", (2, -2), False),
    ],
)
def test_the_samples(name, payoffs, checked, tmp_path):
    (replay,) = phh.read(TABLES / f"{name}.phh")
    assert (replay.hand.payoffs, replay.checked) == (payoffs, checked)
    assert "Final stacks" in phh.describe(replay)
    round_trip(tmp_path, [replay.hand])


def changed(folder, name, old, new):
    text = (TABLES / f"{name}.phh").read_text()
    assert old in text
    return phh.read(saved(folder, text.replace(old, new)))


@pytest.mark.parametrize(
    ("name", "old", "new", "reason"),
    [
        ("wrong-split-passes", "", "", "a rake is at most 15%"),
        ("run-it-twice", "finishing_stacks = [18, 18]", "finishing_stacks = [36, 0]", "does not end on"),
        ("run-it-twice", "d db 5d", "d db 2d", "2d has already been dealt"),
        ("run-it-twice", "d db 5d", "d db ??", "a further board has unknown cards"),
        ("uncallable-raise", "p1 cbr 10", "p1 cbr 21", "may not raise now"),
        ("uncallable-raise", "p1 cbr 10", "p1 cbr 6", "may not raise now"),
        ("uncallable-raise", "p1 cbr 10", "p1 cbr 7", "may not raise now"),
        ("unshown-loser", "min_bet = 2", "min_bet = 2\nfinishing_stacks = [198, 202]", "does not end on"),
        ("posted-blind", "p3 cbr 9", "p3 cbr 10", "must come to 4 to 9"),
        ("unshown-loser", "p1 sm KsKhQdJd", "p1 sm ????????", "cannot be decided"),
    ],
)
def test_a_falsified_sample_is_refused(name, old, new, reason, tmp_path):
    with pytest.raises(phh.HandError, match=reason):
        list(changed(tmp_path, name, old, new))


def test_a_bomb_pot_need_not_list_its_checks(tmp_path):
    (replay,) = changed(tmp_path, "bomb-pot", '"p1 cc", "p2 cc", "p3 cc", ', "")
    assert replay.checked


@pytest.mark.parametrize(
    ("blinds", "folds", "payoffs"),
    [
        ([4, 2, 0, 0], "234", (2, -2, 0, 0)),
        ([1, 4, 0, 0], "341", (-1, 1, 0, 0)),
        ([1, 2, 8, 4], "412", (-1, -2, 7, -4)),
        ([1, 2, 0, 4, 0], "5123", (-1, -2, 0, 3, 0)),
        ([-2, 2, 0], "31", (-2, 2, 0)),
        ([-1, 2, 0], "31", (-1, 1, 0)),
        ([4, 2], "1", (-2, 2)),
    ],
)
def test_any_seat_may_straddle_or_post(blinds, folds, payoffs, tmp_path):
    table = {"antes": 0, "blinds_or_straddles": blinds, "starting_stacks": [100] * len(blinds)}
    replay = replayed(tmp_path, **table, actions=[f"p{player} f" for player in folds])
    assert replay.hand.payoffs == payoffs
    assert round_trip(tmp_path, [replay.hand])[0].fields["blinds_or_straddles"] == [*map(abs, blinds)]


@pytest.mark.parametrize(
    ("blinds", "first"), [([1, 2, 0], 3), ([2, 4, 0], 3), ([1, 2], 2), ([2, 1], 1), ([1, 2, 4], 1)]
)
@pytest.mark.parametrize("min_bet", [1, 2, 4])
def test_the_big_blind_is_the_blinds_whatever_the_least_bet(blinds, first, min_bet, tmp_path):
    players, big = len(blinds), max(blinds[:2])
    folds = [f"p{(first + turn - 1) % players + 1} f" for turn in range(players - 1)]
    table = {"antes": 0, "blinds_or_straddles": blinds, "starting_stacks": [100] * players}
    replay = replayed(tmp_path, **table, min_bet=min_bet, actions=folds)
    assert (replay.hand.rules.big_blind, bool(replay.notes)) == (big, min_bet != big)


@pytest.mark.parametrize(("min_bet", "bet", "left_rules_at"), [(1, 1, 8), (4, 4, None), (5, 5, None)])
def test_bets_keep_to_the_files_own_least(min_bet, bet, left_rules_at, tmp_path):
    actions = [*RIVER[:-2], f"p1 cbr {bet}", "p3 cc"]
    replay = replayed(tmp_path, min_bet=min_bet, actions=actions, winnings=[16 + 2 * bet, 0, 0])
    assert (replay.checked, replay.left_rules_at) == (True, left_rules_at)
    assert "winnings gives" in refusal(tmp_path, min_bet=min_bet, actions=actions, winnings=[0, 0, 16 + 2 * bet]).reason
    assert "must come to" in refusal(tmp_path, min_bet=min_bet, actions=[*actions[:-2], f"p1 cbr {bet - 1}"]).reason


def test_a_lone_button_blind_acts_last_in_every_round(tmp_path):
    table = {"antes": 1, "blinds_or_straddles": [0, 0, 2]}
    actions = [*DEAL, "p1 cc", "p2 f", "p3 cc", "d db 2d6h9c", "p1 cbr 5", "p3 f"]
    replay = replayed(tmp_path, **table, actions=actions, finishing_stacks=[104, 99, 97])
    assert (replay.checked, replay.hand.button, replay.left_rules_at) == (True, 2, 0)
    assert replay.at(street="flop").hand.actor == 0 and "button, posts 3" in phh.describe(replay)
    assert "does not end on" in refusal(tmp_path, **table, actions=actions, finishing_stacks=[97, 99, 104]).reason
    assert "out of turn" in refusal(tmp_path, **table, actions=[*actions[:-2], "p3 cc"]).reason
    assert round_trip(tmp_path, [replay.hand])[0].fields["blinds_or_straddles"] == [0, 0, 2]


def test_of_two_straddles_of_one_size_the_later_acts_last(tmp_path):
    table = {"antes": 0, "blinds_or_straddles": [1, 2, 4, 4], "starting_stacks": [100] * 4}
    replay = replayed(tmp_path, **table, actions=["p1 f", "p2 f", "p3 cc", "p4 cbr 8", "p3 f"])
    assert (replay.net, replay.left_rules_at) == ((-1, -2, -4, 7), 0)


def test_phh_has_less_leeway_than_a_site(tmp_path):
    table = {"starting_stacks": [100, 100, 100], "blinds_or_straddles": [1, 2, 4], "antes": 0}
    assert replayed(tmp_path, **table, actions=["p1 cc", "p2 cbr 6", "p3 f", "p1 cbr 8", "p2 f"]).left_rules_at == 2
    assert "not 5" in refusal(tmp_path, **table, actions=["p1 cbr 5"]).reason
    table |= {"starting_stacks": [100, 9, 100], "blinds_or_straddles": [1, 2, 0]}
    assert "may not raise" in refusal(tmp_path, **table, actions=["p3 cbr 7", "p1 cc", "p2 cbr 9", "p3 cbr 20"]).reason


@pytest.mark.parametrize(("folds", "left_rules_at"), [("3451", None), ("5123", 0)])
def test_a_post_that_is_not_negative_acts_in_turn_or_last(folds, left_rules_at, tmp_path):
    table = {"antes": 0, "blinds_or_straddles": [1, 2, 0, 2, 0], "starting_stacks": [100] * 5}
    replay = replayed(tmp_path, **table, actions=[f"p{player} f" for player in folds])
    assert (max(replay.net), replay.left_rules_at) == (3, left_rules_at)


def test_a_raise_that_only_covers_is_refused_in_our_own_files(tmp_path):
    table = {"starting_stacks": [100, 9, 9], "actions": [*DEAL, "p3 cbr 7", "p1 cbr 9", "p2 f", "p3 f"]}
    assert replayed(tmp_path, **table).left_rules_at == 2
    assert "must come to 12" in refusal(tmp_path, **table, _omaha_env=b"{ format = 1 }").reason


def test_winnings_may_count_the_part_of_a_raise_that_nobody_could_call(tmp_path):
    table = {"starting_stacks": [100, 100, 7], "actions": [*DEAL, "p3 cbr 7"]}
    table["actions"] += ["p1 f", "p2 cbr 20", "d db 2d6h9c", "d db Td", "d db 4c"]
    for won in (15, 28):
        assert replayed(tmp_path, **table, winnings=[0, won, 0]).net == (-1, 8, -7)
    assert "winnings gives p2 29" in refusal(tmp_path, **table, winnings=[0, 29, 0]).reason


def test_known_cards_that_are_not_shown_win_only_if_the_result_says_so(tmp_path):
    actions = [*RIVER, "p1 sm ????????", "p3 sm QsQhJsJh"]
    replay = replayed(tmp_path, actions=actions)
    assert replay.net == (-17, -2, 19) and "p1 are not shown" in replay.notes[0]
    for stacks in ([83, 98, 119], [119, 98, 83]):
        assert list(replayed(tmp_path, actions=actions, finishing_stacks=stacks).hand.stacks) == stacks


def test_hands_that_share_their_rules_keep_their_own_stacks(tmp_path):
    for stacks in ([100] * 3, [50, 60, 70], [100] * 3):
        assert replayed(tmp_path, starting_stacks=stacks).hand.rules == Rules(
            players=3, stacks=stacks if stacks[0] == 50 else 100
        )


def test_the_story_tells_each_board():
    story = phh.describe(phh.read_hand(TABLES / "run-it-twice.phh"))
    assert "Board 2  Kd 8c 3s 9h 5d" in story and "p2 wins 18 from the pot on board 2" in story


def test_a_rake_may_show_only_in_the_finishing_stacks(tmp_path):
    replay = replayed(tmp_path, finishing_stacks=[117, 98, 83])
    assert replay.checked and "a rake of 2" in replay.notes[0]


def test_coarse_chips_may_show_only_in_the_finishing_stacks(tmp_path):
    deal = ["d dh p1 AsAh9s8h", DEAL[1], "d dh p3 AcAd9h8s", "p3 cbr 700", "p1 cc", "p2 cc"]
    actions = [
        *deal,
        "d db KdQh5c",
        "p1 cbr 200",
        "p2 f",
        "p3 cc",
        "d db 4d",
        "p1 cc",
        "p3 cc",
        "d db 4c",
        "p1 cc",
        "p3 cc",
    ]
    table = {"blinds_or_straddles": [100, 200, 0], "min_bet": 200, "starting_stacks": [5000] * 3, "actions": actions}
    assert replayed(tmp_path, **table, finishing_stacks=[5350, 4300, 5350]).unit == 1
    assert replayed(tmp_path, **table, finishing_stacks=[5400, 4300, 5300]).unit == Decimal(100)
    for stacks in ([5300, 4300, 5400], [5500, 4300, 5200], [5375, 4300, 5325]):
        assert "does not end on" in refusal(tmp_path, **table, finishing_stacks=stacks).reason


@pytest.mark.parametrize(
    ("blinds", "stated"),
    [([50, 100], [1050, 900]), ([100, 100], [1000, 900])],
)
def test_a_coarse_chip_excuses_no_large_rake(blinds, stated, tmp_path):
    checks = ["p1 cc", "p2 cc"]
    actions = [*DEAL[:2], "p2 cc", "p1 cc", "d db KdQh5c", *checks, "d db 9d", *checks, "d db Jc", *checks]
    table = {
        "antes": 0,
        "blinds_or_straddles": blinds,
        "min_bet": 100,
        "starting_stacks": [1000] * 2,
        "actions": actions,
    }
    assert replayed(tmp_path, **table, finishing_stacks=[1090, 900]).net == (90, -100)
    assert "at most 15%" in refusal(tmp_path, **table, finishing_stacks=stated).reason


def test_no_rake_is_guessed_before_the_flop_or_beyond_a_stated_one(tmp_path):
    folded = [*DEAL, "p3 cbr 7", "p1 f", "p2 f"]
    assert "before the flop" in refusal(tmp_path, actions=folded, finishing_stacks=[99, 98, 102]).reason
    raked = b"{ format = 2, rake = 0.05 }"
    assert replayed(tmp_path, _omaha_env=raked, winnings=[35, 0, 0]).hand.rake == 1
    assert "beyond any rake" in refusal(tmp_path, _omaha_env=raked, winnings=[33, 0, 0]).reason


def test_an_unknown_stack_is_never_all_in_and_known_ones_are_compared(tmp_path):
    table = {"starting_stacks": b"[inf, 100, 100]", "actions": RIVER}
    replay = replayed(tmp_path, **table, finishing_stacks=b"[inf, 98, 83]")
    assert replay.hand.payoffs == (19, -2, -17) and not replay.checked and "no stack for p1" in replay.notes[0]
    assert "p3 ends with 83" in refusal(tmp_path, **table, finishing_stacks=b"[inf, 98, 90]").reason
    raises = [*DEAL, "p3 cbr 90000", "p1 cbr 900000", "p2 f", "p3 f"]
    assert not replayed(tmp_path, variant="NO", starting_stacks=b"[inf, inf, inf]", actions=raises).hand.all_in


@pytest.mark.parametrize("game", GAMES)
def test_every_game_at_real_tables_is_read_back_the_same(game, tmp_path):
    rng, hands = random.Random(game), []
    for seed in range(40):
        rules = real_table_rules(game, rng)
        hands.append(hand := play_out(Hand(rules, seed, rng.randrange(rules.players)), rng))
        if hand.showdown_order and hand.street != "river" and rules.players < 7:
            hand.run_out(rng.choice([1, 2, 3]))
    replays = round_trip(tmp_path, hands)
    assert all(replay.checked and not replay.notes and phh.describe(replay) for replay in replays)
    assert all(min(replay.fields["blinds_or_straddles"]) >= 0 for replay in replays)


def test_a_big_blind_that_straddles_is_not_taken_for_a_dead_post(tmp_path):
    rules = Rules(players=3, dead_small_blind=True, big_blind_ante=2, posts=(8, 0, 0), dead_posts=(0, 0, 1))
    (replay,) = round_trip(tmp_path, [play_out(Hand(rules, seed=0), random.Random(0))])
    assert replay.checked


def test_sessions_that_leave_seats_empty(tmp_path):
    rng, hands = random.Random(0), []
    for seed in range(30):
        game = env(real_table_rules(rng.choice(list(GAMES)), rng), plain=True, session_hands=12, rebuy=False)
        game.reset(seed=seed)
        for _ in game.agent_iter():
            seen, _, terminated, truncated, _ = game.last()
            game.step(None if terminated or truncated else rng.choice(seen["action_mask"].nonzero()[0]))
        hands += game.finished_hands
    round_trip(tmp_path, hands)


def test_only_a_hand_that_needs_format_2_has_it(tmp_path):
    for rules, version in ((Rules(players=3, straddle=4), 1), (Rules(rake=0.05), 2)):
        assert (
            round_trip(tmp_path, [play_out(Hand(rules, seed=0), random.Random(0))])[0].fields["_omaha_env"]["format"]
            == version
        )
