"""Any hand played here is read back the same."""

import dataclasses
import random
import tomllib

import pytest

from omaha_env import Hand, Rules, env, phh
from tests.phh.support import FIXTURES, facts
from tests.support import GAMES, play_out, random_move, random_rules


def round_trip(folder, hands, **options):
    assert phh.write(folder / "hands.phhs", iter(hands)) == len(hands)
    replays = list(phh.read(folder / "hands.phhs", **options))
    assert [facts(replay.hand) for replay in replays] == [facts(hand) for hand in hands]
    return replays


def awkward_hand(game, rng):
    rules = random_rules(game, rng)
    rules = dataclasses.replace(
        rules,
        blinds=rng.choice([rules.blinds, rules.blinds, (0, rules.big_blind)]),
        ante=rules.ante * rng.choice([1, 4]),
        bet_cap=rng.choice([4, 2, None]),
        dead_small_blind=rules.players > 2 and rng.random() < 0.2,
    )
    return Hand(rules, seed=rng.getrandbits(32), button=rng.randrange(rules.players))


@pytest.mark.parametrize("game", GAMES)
def test_every_game_at_awkward_tables(game, tmp_path):
    rng = random.Random(game)
    replays = round_trip(tmp_path, [play_out(awkward_hand(game, rng), rng) for _ in range(60)])
    assert all(replay.checked and not replay.notes for replay in replays)


def test_unfinished_hands(tmp_path):
    rng, hands = random.Random(0), []
    for game in GAMES:
        hand = awkward_hand(game, rng)
        while not hand.is_over:
            hands.append(hand.copy())
            random_move(hand, rng)
    replays = round_trip(tmp_path, hands, unfinished=True)
    assert all(replay.unfinished.startswith("truncated") for replay in replays)


def test_a_mucked_winner_stays_mucked(tmp_path):
    hand = Hand("plo", seed=0, holes=["AsKsQdJd", "7h7c2d2s"], board="Ts9s3s4h5d")
    while not hand.is_over:
        hand.check_or_call()
    hand.muck(0)
    assert round_trip(tmp_path, [hand])[0].hand.payoffs == (-2, 2)


@pytest.mark.parametrize("changes", [{}, {"straddle": 4, "big_blind_ante": 2}, {"dead_small_blind": True}])
def test_sessions_with_empty_seats(changes, tmp_path):
    game = env("plo8", players=6, stack_range=(8, 30), session_hands=30, rebuy=False, **changes)
    rng, hands = random.Random(0), []
    for seed in range(8):
        game.reset(seed=seed)
        for _ in game.agent_iter():
            observation, _, terminated, truncated, _ = game.last()
            hand = game.unwrapped.hand
            game.step(None if terminated or truncated else rng.choice(observation["action_mask"].nonzero()[0]))
            if hand.is_over and not (terminated or truncated):
                hands.append(hand)
    assert {sum(map(bool, hand.starting_stacks)) for hand in hands} >= {2, 3, 6}
    round_trip(tmp_path, hands)


def test_names_stay_text(tmp_path):
    names = ['"]\n[2]\nvariant = "NT', "O'Neil \\ '''", "\x1b[31m\x7f\r\0", "李 😀 \u2028 # [bold]"]
    hand = play_out(Hand(Rules(players=4), seed=0, button=1), random.Random(0))
    phh.write(tmp_path / "hand.phh", [(hand, names)])
    assert tomllib.loads((tmp_path / "hand.phh").read_text("utf-8"))["players"] == names[2:] + names[:2]
    (replay,) = phh.read(tmp_path / "hand.phh")
    assert list(replay.names) == names
    story = phh.describe(replay)
    assert story.replace("\n", "").isprintable()
    assert "\n[2]" not in story and "李 😀" in story and r"\x1b[31m" in story


def test_only_a_lone_hand_in_a_phh_file_goes_unnumbered(tmp_path):
    hand = play_out(Hand("plo", seed=0), random.Random(0))
    for name, hands, labels in [("a.phh", hand, [""]), ("b.phhs", [hand], ["1"]), ("c.phh", [hand] * 2, ["1", "2"])]:
        phh.write(tmp_path / name, hands)
        assert [replay.label for replay in phh.read(tmp_path / name)] == labels


@pytest.mark.parametrize(
    ("bad", "message"), [("plo", "must be a Hand"), ((Hand("plo", seed=0), ["Ann"]), "each of the 2")]
)
def test_a_failed_write_leaves_the_old_file(bad, message, tmp_path):
    path = tmp_path / "hands.phhs"
    path.write_text("earlier")
    with pytest.raises(ValueError, match=message):
        phh.write(path, [Hand("plo", seed=0)] * 3 + [bad])
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_an_unwritable_path_is_refused_before_any_hand_is_played(tmp_path):
    hands = iter([Hand("plo", seed=0)])
    with pytest.raises(OSError, match="cannot write"):
        phh.write(tmp_path / "missing" / "hands.phhs", hands)
    assert len(list(hands)) == 1


def test_format_1_still_opens_and_is_written_the_same(tmp_path):
    """Never edit the fixture. A new format adds one beside it."""
    replays = list(phh.read(FIXTURES / "format-1.phhs"))
    assert [(replay.hand.rules.name, replay.hand.button, replay.hand.payoffs) for replay in replays] == [
        ("pot-limit Omaha", 0, (6, -6)),
        ("fixed-limit Omaha hi-lo", 1, (-3, 16, -13)),
        ("pot-limit five-card Omaha hi-lo", 2, (41, 95, -77, -59)),
        ("pot-limit Courchevel hi-lo", 0, (-5, -15, 20)),
        ("no-limit Omaha", 0, (120, 0, -60, -60)),
    ]
    phh.write(tmp_path / "again.phhs", [(replay.hand, replay.names) for replay in replays])
    assert (tmp_path / "again.phhs").read_text("utf-8") == (FIXTURES / "format-1.phhs").read_text("utf-8")
