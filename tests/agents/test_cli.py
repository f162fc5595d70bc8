import json

import pytest

from omaha_env import equity
from tests.support import omaha, omaha_here, python

COMMANDS = ["match", "tournament", "exploit", "train", "play", "advise", "equity", "replay"]


@pytest.mark.parametrize("arguments", [["--help"], ["match", "--help"], ["train", "--help"]])
def test_help_loads_neither_numba_nor_torch(arguments):
    result = python("-X", "importtime", "-m", "omaha_agents", *arguments)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert result.returncode == 0
    assert "typer" in imported
    assert not {"numba", "torch"} & imported


def test_help_lists_every_command():
    assert set(COMMANDS) <= set(omaha_here("--help").stdout.split())


def test_equity_prints_a_table_or_json():
    question = ["equity", "as ah 2s 3h", "random", "--board", "4c5d9hTs", "--game", "PLO8", "--samples", "5000"]
    share = equity(["AsAh2s3h", None], "4c5d9hTs", hi_lo=True, samples=5000).shares[0]
    first = json.loads(omaha_here(*question, "--json").stdout)["hands"][0]
    assert (first["hand"], first["share"]) == ("AsAh2s3h", share)
    assert f"{share:.2%} ±" in omaha_here(*question).stdout


@pytest.mark.parametrize(
    ("run", "arguments", "cause"),
    [
        (omaha, ["equity", "AsKsQdJd", "As2c3c4c"], "As is repeated"),
        (omaha_here, ["equity", "AsKsQdJd", "random", "--game", "holdem"], "big-o"),
        (omaha_here, ["match", "call", "call", "--players", "11"], "2 to 10"),
        (omaha_here, ["match", "call", "[red]nobody"], "'[red]nobody'"),
    ],
)
def test_wrong_input_exits_with_2_and_names_the_cause(run, arguments, cause):
    result = run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr
    assert "Traceback" not in result.stderr


def test_the_first_run_says_that_it_is_compiling(tmp_path):
    first, second = (omaha("equity", "AsKsQdJd", "random", env={"NUMBA_CACHE_DIR": str(tmp_path)}) for _ in range(2))
    assert "Compiling" in first.stderr
    assert (second.stderr, second.stdout) == ("", first.stdout)
