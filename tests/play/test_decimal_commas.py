import pytest

from omaha_agents.cli.options import TableOptions
from omaha_agents.cli.solve import _fractions
from omaha_env.game.notation import read_moves


@pytest.mark.parametrize("text", ["0.5 0.75", "0.5,0.75", "0,5 0,75", "0,5, 0,75", "0,5;0,75", "1/2,3/4", "50%,75%"])
def test_pot_fractions(text):
    assert _fractions(text) == [0.5, 0.75]


@pytest.mark.parametrize("text", ["1,5", "0.5 1,5", "0,5,1,5", "1,5;2"])
def test_a_pot_fraction_that_may_be_two_is_refused(text):
    with pytest.raises(ValueError, match=r'write 1.5 for one size, or "1 5" for two'):
        _fractions(text)


def test_a_pot_fraction_that_may_be_a_percentage_is_refused():
    with pytest.raises(ValueError, match=r"write 33% for a share, or 33\.0"):
        _fractions("33 75")


def test_stacks():
    assert TableOptions(stacks="80,50").changes()["stacks"] == [80, 50]
    with pytest.raises(ValueError, match="decimals or seats"):
        TableOptions(stacks="37,5").changes()


def test_moves():
    assert [move.amount for move in read_moves("bet 0,5 pot, r1,000, r4,8")] == [0.5, 1000, 4, 8]
    for text in ("r2,5bb", "bet 1,5 pot", "33,3%"):
        with pytest.raises(ValueError, match=r"write \d+\.\d.* for one size"):
            list(read_moves(text))
