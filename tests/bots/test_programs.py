import json
import shutil

import psutil
import pytest

from omaha_agents import AgentError, advise, exploit, load, match, train
from omaha_env import Rules
from tests.bots.support import program
from tests.support import ROOT, omaha
from tests.training.support import TINY

NOTE_PID = "open(os.path.dirname(__file__) + f'/{os.getpid()}.pid', 'w').close()"


def assert_all_gone(folder):
    pids = [int(path.stem) for path in folder.glob("*.pid")]
    assert pids
    for pid in pids:
        if psutil.pid_exists(pid):
            assert psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("workers", [1, 2])
def test_a_program_plays_as_the_agent_that_it_copies_and_ends_cleanly(workers, tmp_path):
    bot = program(tmp_path, "print('call')", NOTE_PID, "open(__file__ + '.bye', 'w')")
    ours, theirs = (
        match([bot, "equity"], hands=100, workers=workers),
        match(["call", "equity"], hands=100, reruns=False),
    )
    assert (ours.agents[0].bb_per_100, ours.rerun_decisions) == (theirs.agents[0].bb_per_100, 0)
    assert list(tmp_path.glob("*.bye"))
    assert_all_gone(tmp_path)


def test_a_program_that_was_trained_against_ends_with_the_run(tmp_path):
    train(TINY, tmp_path / "run", steps=1, league={"agents": {program(tmp_path, "print('call')", NOTE_PID): 1}})
    assert_all_gone(tmp_path)


def test_in_sessions_each_has_its_own_process_and_sees_hands_end(tmp_path):
    log = "log = open(os.path.dirname(__file__) + f'/{os.getpid()}.log', 'w'); lines = sys.stdin"
    tee = log + "\nsys.stdin = (log.write(line) and line for line in lines)"
    match([program(tmp_path, "print('call')", tee, "log.close()"), "tight"], hands=20, session_hands=5)
    logs = [list(map(json.loads, path.read_text().splitlines())) for path in tmp_path.glob("*.log")]
    assert [sum(message["type"] == "hand_finished" for message in log) for log in logs] == [5] * 4
    assert {message["protocol"] for log in logs for message in log} == {1}
    assert not any(message["shown"] for log in logs for message in log if message["type"] == "decide")


def test_it_may_answer_with_probabilities_and_be_advised_on_and_exploited(tmp_path):
    bot = program(tmp_path, "print(); print(json.dumps({'call': 0.75, 'fold': 0.25}))")
    assert [choice.probability for choice in advise(bot, hole="AsKsQdJd", samples=10).choices] == [0.25, 0.75]
    assert exploit(bot, Rules(stacks=10), hands=4, range_size=2).hands == 4


@pytest.mark.parametrize(
    ("on_decide", "message"),
    [
        ("time.sleep(600)", "gave no answer in 1.5 s"),
        ("sys.exit(3)", "exited with status 3"),
        ("print('dance')", "made the illegal move 'dance'"),
        ("print('x' * 10**6)", "made the illegal move 'xxx"),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "made the illegal move"),
        ("print('{\"call\": NaN}')", "needs a probability"),
        ("print('call\\n' * 50)", "wrote 'call' unasked"),
        ("os.close(1); time.sleep(600)", "closed its output"),
    ],
)
def test_a_faulty_program_is_named_and_stopped(on_decide, message, tmp_path):
    seconds = 0.5 if "no answer" in message else 30
    with pytest.raises(AgentError, match=message):
        match([program(tmp_path, on_decide, NOTE_PID), "call"], hands=20, move_seconds=seconds)
    assert_all_gone(tmp_path)


def test_one_that_ignores_the_end_of_its_input_is_killed_with_its_children(tmp_path):
    child = f"if not os.fork():\n    {NOTE_PID}\n    time.sleep(600)\n{NOTE_PID}"
    match([program(tmp_path, "print('call')", child, "time.sleep(600)"), "call"], hands=2)
    assert_all_gone(tmp_path)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("exec:", "give a command"),
        ("exec:no-such-bot x", "no program 'no-such-bot'"),
        ("exec:sh 'a", "no closing quot"),
    ],
)
def test_a_wrong_command_is_refused_at_once(command, message):
    with pytest.raises(ValueError, match=message):
        load(command, "plo")


def test_a_checkpoint_notices_that_the_program_has_changed(tmp_path):
    match([program(tmp_path, "print('call')"), "call"], hands=4, checkpoint=tmp_path / "kept")
    with pytest.raises(ValueError, match="has changed since"):
        match([program(tmp_path, "print('call') # edited"), "call"], hands=4, checkpoint=tmp_path / "kept")


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_the_javascript_example():
    result = omaha(
        "match", "exec:node examples/bots/pairs.js", "fold", "--hands", 200, "--session-hands", 50, "--json", cwd=ROOT
    )
    spans = json.loads(result.stdout)["agents"][0]["by_hand"]
    assert spans[-1]["bb_per_100"] == 75 > spans[0]["bb_per_100"]


def test_the_language_model_example_takes_any_completion_function(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "bots")
    from language_model import LanguageModelBot

    prompts, replies = (
        [],
        iter(["I think I should... raise to 5!", "Fold.\nBecause I call", "the weather", "Check"] * 50),
    )
    bot = LanguageModelBot(lambda prompt: prompts.append(prompt) or next(replies))
    assert [str(advise(bot, hole="AsKsQdJd", samples=10).likeliest.move) for _ in range(2)] == ["raise to 5", "fold"]
    assert "As Ks Qd Jd" in prompts[0]
    assert match([bot, "call"], hands=4, on_illegal="check-or-fold").agents[0].slips > 0
