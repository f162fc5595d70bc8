"""Golden playthroughs: what the environment does, as text.

A difference means a change of behaviour, which needs a new version. `python -m tests.envs.playthroughs` writes the
files that are missing, and never replaces one.
"""

from pathlib import Path

import numpy as np

from omaha_env import PRESETS, env

FOLDER = Path(__file__).parent / "golden"
_CASES = {
    **{name: {"game": name} for name in PRESETS},
    "table": {"game": "plo8", "players": 4, "ante": 1, "straddle": 4, "stack_range": (5, 60), "all_in_ev": True},
    "features": {"game": "plo8", "features": False},
    "plain": {"game": "plo8", "plain": True},
    "exact": {"game": "nlo", "exact": True, "stacks": 20, "reward": "chips"},
    "session": {"game": "plo", "players": 3, "stacks": 8, "session_hands": 3, "rebuy": False},
    "spot": {"game": "river-flush"},
    "reset-stacks": {"players": 3, "stack_range": (5, 60), "session_hands": 3, "carry_stacks": False},
}
SETTINGS = {f"{name}-v1": settings | {"version": 1} for name, settings in _CASES.items()}


def _numbers(seen):
    return "  " + " ".join(f"{at}={value:z.4f}" for at, value in enumerate(seen["observation"]) if value)


def playthrough(settings):
    game, turn = env(**settings), 0
    lines = [f"env({settings})", f"actions: {', '.join(game.menu.names)}"]
    lines.append("fields: " + " ".join(f"{name}@{place.start}" for name, place in game.layout.slices.items()))
    for episode in range(2):
        game.reset(seed=None if episode else 0)
        lines.append(f"\nepisode {episode}")
        for agent in game.agent_iter():
            seen, reward, terminated, truncated, _ = game.last()
            if terminated or truncated:
                lines.append(f"{agent} {'ends' if terminated else 'is cut off'} with reward {reward:.6g}")
                lines.append(_numbers(seen))
                game.step(None)
                continue
            # A fixed pattern, as a random generator's stream could change with NumPy. Mostly calls, to see all streets.
            legal, turn = np.flatnonzero(seen["action_mask"]), turn + 1
            action = 1 if turn % 3 else legal[-(turn // 3) % len(legal)]
            mask = "".join(map(str, seen["action_mask"]))
            lines.append(f"{agent} reward {reward:.6g} mask {mask} plays {action}: {game.describe_action(action)}")
            lines.append(_numbers(seen))
            game.step(action)
        lines.append(str(game.hand))
    return "\n".join(lines).replace("=1.0000", "") + "\n"


if __name__ == "__main__":
    for name, settings in SETTINGS.items():
        if not (path := FOLDER / f"{name}.txt").exists():
            path.write_text(playthrough(settings))
