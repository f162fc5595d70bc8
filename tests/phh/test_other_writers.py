"""Published hands, and the exchange of files with PokerKit."""

import random
import warnings
from decimal import Decimal

import pytest
from pokerkit import (
    Automation,
    FixedLimitOmahaHoldemHighLowSplitEightOrBetter,
    HandHistory,
    Mode,
    PotLimitOmahaHoldem,
)

from omaha_env import Hand, phh
from tests.oracles.differences import Cause
from tests.oracles.lockstep import compare
from tests.phh.support import saved
from tests.support import ROOT, play_out

PUBLISHED = ROOT.parent / "shared" / "hands" / "phh"
needs_published = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="the published hands are not beside this checkout")


@needs_published
def test_published_hands_replay_to_the_chip():
    replays = [replay for path in sorted(PUBLISHED.glob("*.phh")) for replay in phh.read(path)]
    assert len(replays) == 22
    cash, *tournament = replays
    assert [stack * cash.unit for stack in cash.hand.stacks] == [Decimal("1937923.75"), 0]
    for replay in tournament:
        assert list(replay.hand.stacks) == replay.fields["finishing_stacks"]
        assert replay.checked and not replay.notes
        assert "Final stacks, as recorded" in phh.describe(replay)


def test_pokerkit_reads_our_hands(tmp_path):
    """All but those that the two engines are known to play differently."""
    hands = []
    for seed in range(150):
        lockstep = compare(seed, games=["pot-limit-4-high", "fixed-limit-4-hi-lo"])
        if lockstep.causes <= {Cause.IDLE_CHECK}:
            hands.append(lockstep.hand)
    phh.write(tmp_path / "hands.phhs", hands)
    with (tmp_path / "hands.phhs").open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "There is no reason for this player to fold")
        for history in HandHistory.load_all(file):
            *_, state = history
            assert not state.status and state.stacks == history.finishing_stacks
    assert len(hands) > 50


def test_pokerkit_refuses_a_game_that_it_would_misread(tmp_path):
    phh.write(tmp_path / "hand.phh", play_out(Hand("plo8", seed=0), random.Random(0)))
    with pytest.raises(KeyError, match="PO/8"):
        HandHistory.loads((tmp_path / "hand.phh").read_text()).create_state()


def pokerkit_history(rng, hi_lo, chip):
    """A hand that PokerKit deals and plays by itself, with stacks at which its rules are ours."""
    players = rng.randint(2, 6)
    antes = rng.choice([0, chip, {1: 2 * chip}])
    common = tuple(Automation), not isinstance(antes, dict), antes, (chip, 2 * chip), 2 * chip
    if hi_lo:
        game = FixedLimitOmahaHoldemHighLowSplitEightOrBetter(*common, 4 * chip, mode=Mode.CASH_GAME)
    else:
        game = PotLimitOmahaHoldem(*common, mode=Mode.CASH_GAME)
    state = game([chip * (200 if hi_lo else 41)] * players, players)
    while state.status:
        roll = rng.random()
        if roll < 0.2 and state.can_complete_bet_or_raise_to():
            least, most = (
                state.min_completion_betting_or_raising_to_amount,
                state.max_completion_betting_or_raising_to_amount,
            )
            state.complete_bet_or_raise_to(least if hi_lo else most)
        elif roll > 0.7 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    return HandHistory.from_game_state(game, state, rng.random() < 0.5, finishing_stacks=state.stacks)


@pytest.mark.parametrize("chip", [1, Decimal("0.05")])
@pytest.mark.parametrize("hi_lo", [False, True])
def test_we_read_pokerkits_hands(hi_lo, chip, tmp_path, monkeypatch):
    rng = random.Random(0)
    monkeypatch.setattr("pokerkit.state.shuffle", rng.shuffle)
    histories = [pokerkit_history(rng, hi_lo, chip) for _ in range(30)]
    replays = list(phh.read(saved(tmp_path, HandHistory.dumps_all(histories), "hands.phhs")))
    assert len(replays) == len(histories)
    for replay, history in zip(replays, histories, strict=True):
        stacks = [stack * replay.unit for stack in replay.hand.stacks]
        assert stacks == pytest.approx(history.finishing_stacks, abs=2 * replay.unit if replay.notes else 0)
