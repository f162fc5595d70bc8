import numpy as np
import pytest

import omaha_agents
from omaha_env import ActionMenu, Hand, Layout, Rules, phh
from tests.review.test_review import HIDDEN_RIVAL, limped


@pytest.mark.parametrize("plain", [False, True])
def test_the_rows_are_what_the_bot_saw_and_did(played, plain):
    result, path = played
    data, rules = omaha_agents.decisions(path, "tight", plain=plain), result.settings.rules
    assert data.observations.shape[1] == Layout(rules, plain=plain).size
    chances = omaha_agents.load("tight", rules).checked_probabilities(data.observations, data.masks)
    assert chances[np.arange(len(chances)), data.actions].all()
    assert data.exact.all()


def test_version_0_is_refused_with_the_upgrade_step(played):
    with pytest.raises(ValueError, match="plain=True"):
        omaha_agents.decisions(played[1], version=0)


def test_moves_that_the_menu_lacks(tmp_path):
    hand = Hand(Rules(blinds=(50, 100), stacks=10_000), seed=0)
    for move in ("raise to 295", "call"):
        hand.apply(move)
    hand.fold()
    phh.write(path := tmp_path / "hand.phh", [hand])
    data = omaha_agents.decisions(path)
    assert data.actions.tolist() == [ActionMenu("plo").size - 1, ActionMenu.CALL, ActionMenu.CALL]
    assert data.exact.tolist() == [False, True, False]
    assert data.masks[range(3), data.actions].all()


def test_only_known_cards(tmp_path):
    (path := tmp_path / "hand.phh").write_text(HIDDEN_RIVAL)
    assert len(omaha_agents.decisions(path).actions) == 2
    with pytest.raises(ValueError, match="hole cards are known"):
        omaha_agents.decisions(path, "villain")


def test_mixed_tables_need_a_choice(tmp_path):
    phh.write(path := tmp_path / "mixed.phhs", [limped(), limped(players=3), limped(hi_lo=True), limped(stacks=50)])
    with pytest.raises(ValueError, match=r"several kinds.*pot-limit Omaha with 2 players \(2\)"):
        omaha_agents.decisions(path)
    assert omaha_agents.decisions(path, "me", game="plo").hands.tolist() == [0] * 4 + [1] * 4
    assert len(omaha_agents.decisions(path, players=3).actions) == 12
    with pytest.raises(ValueError, match="no hand is of that kind"):
        omaha_agents.decisions(path, players=6)
