import contextlib
import json
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from omaha_agents import AgentError, advise, exploit, load, match, train
from omaha_env import Hand, Rules
from tests.bots.support import program
from tests.support import ROOT, omaha, play
from tests.training.support import TINY

NOTE_PID = "open(os.path.dirname(__file__) + f'/{os.getpid()}.pid', 'w').close()"


def assert_all_gone(folder):
    pids = [int(path.stem) for path in folder.glob("*.pid")]
    assert pids
    assert not any(map(is_alive, pids))


def is_alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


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


def test_one_that_ignores_the_end_of_its_input_is_killed_with_its_children(tmp_path, monkeypatch):
    monkeypatch.setattr("omaha_agents.bots.process._GRACE_SECONDS", 0.1)
    slow_to_die = "os.close(1); memory = b'x' * 2**27"  # with no pipe open, nothing tells of its end
    child = f"ready, tell = os.pipe()\nif not os.fork():\n    {slow_to_die}; {NOTE_PID}; os.write(tell, b'!')"
    child += f"; time.sleep(600)\nos.read(ready, 1); {NOTE_PID}"
    match([program(tmp_path, "print('call')", child, "time.sleep(600)"), "call"], hands=2)
    assert_all_gone(tmp_path)


@pytest.mark.parametrize(("ending", "workers"), [("SIGTERM", 1), ("SIGHUP", 2), ("SIGKILL", 1)])
def test_a_program_and_its_children_do_not_outlive_us(ending, workers, tmp_path):
    deaf = f"import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN); os.fork(); {NOTE_PID}"
    bot = program(tmp_path, "time.sleep(600)", deaf)
    script = f"from omaha_agents import match; match([{bot!r}, 'call'], hands=2, workers={workers}, move_seconds=600)"
    script = f"import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); {script}"  # nohup would have it ignored
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE) as process:
        while process.poll() is None and len(list(tmp_path.glob("*.pid"))) < 2:
            time.sleep(0.02)
        process.send_signal(getattr(signal, ending))
        process.communicate(timeout=120)  # the programs share the pipe, so this also waits for them to end
    assert process.returncode == -getattr(signal, ending)
    for path in tmp_path.glob("*.pid"):  # the last step of an exit comes just after its files are closed
        while is_alive(int(path.stem)):
            time.sleep(0.02)
    assert_all_gone(tmp_path)


def test_a_match_leaves_no_process_and_takes_no_signal_handler(tmp_path):
    def look(*_):
        assert [signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)] == handlers

    handlers, children = (
        [signal.getsignal(each) for each in (signal.SIGTERM, signal.SIGHUP)],
        psutil.Process().children(),
    )
    match([program(tmp_path, "print('call')"), "call"], hands=2, progress=look)
    assert set(psutil.Process().children()) <= set(children)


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


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("Too strong to check here, so I bet 9.", "bet 9"),
        ("bet 3bb", "bet 6"),
        ("I bet 75% of the pot", "bet 9"),
        ("I'll bet 2.5 big blinds for value.", "bet 5"),
        ("**Bet $8**\nA check would be weak.", "bet 8"),
        ("I bet half the pot", "bet 6"),
        ("I bet 2/3 of the pot!", "bet 8"),
        ("I bet the pot.", "bet 12"),
        ("Should I bet 12? No, I check.", "check"),
        ("They check, and I bet 10 chips", "bet 10"),
        ("A check would be weak. Betting 9.", "bet 9"),
        ("You check, so I'm betting 9", "bet 9"),
        ("Tough call. I'm checking.", "check"),
        ("All in all, I'm checking", "check"),
        ("I refuse to check", None),
        ("I won't check", None),
        ("I bet 3 times the big blind", None),
        ("I bet 2,5 bb", None),
        ("I bet 4.5 blinds", None),
        ("I raise by 4", None),
        ("Check or bet 6", None),
        ("check-raise to 12", None),
    ],
)
def test_the_language_model_example_reads_what_is_meant_or_slips(reply, move, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "bots")
    from language_model import LanguageModelBot

    hand = play(Hand("plo", 0), "r6 c")
    answer = LanguageModelBot(lambda _: reply).decide(hand.view())
    with contextlib.nullcontext() if move else pytest.raises(ValueError):
        hand.apply(answer)
        assert str(hand.actions[-1]) == move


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


def test_the_language_model_example_keeps_a_chat_history_for_each_seat(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "examples" / "bots")
    from language_model import LanguageModelBot

    history = []

    def complete(prompt):
        history.extend(line for line in prompt.splitlines() if line.startswith("Your cards"))
        assert len(set(history)) == 1
        return "call"

    assert match([LanguageModelBot(complete), "call"], hands=2).hands == 2
