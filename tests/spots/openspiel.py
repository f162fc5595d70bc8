"""A spot as a game of OpenSpiel's, written out from the engine's hands alone.

`python -m tests.spots.openspiel [SPOT...]` solves the small presets, and measures each solution both ways.
"""

import sys
import tempfile
import time

import pyspiel
from open_spiel.python import policy as spiel_policy
from open_spiel.python.algorithms import exploitability

from omaha_agents import exploit, load, solve
from omaha_env import SPOTS, Hand, Rules
from tests.spots.support import after, answers, deals, left_to_come


def as_openspiel(rules, menu):
    """The same tree in Gambit's format, with a hand for each information set. The board comes a card at a time."""
    players = " ".join(f'"{seat}"' for seat in range(rules.players))
    lines, sets = [f'EFG 2 R "spot" {{ {players} }} ""'], [{} for _ in range(rules.players)]

    def write_chance(chances):
        outcomes = " ".join(f'"d{at}" {chance:.17f}' for at, chance in enumerate(chances))
        lines.append(f'c "" {len(lines)} "" {{ {outcomes} }} 0')

    def write(hand, board):
        if len(hand.board) > len(board):
            cards = left_to_come(rules, hand.holes, board)
            write_chance([1 / len(cards)] * len(cards))
            for card in cards:
                write(hand.with_cards(hand.holes, (*board, card)), (*board, card))
        elif hand.is_over:
            lines.append(f't "" {len(lines)} "" {{ {" ".join(map(str, hand.payoffs))} }}')
        else:
            own, moves = sets[hand.actor], menu.legal_moves(hand)
            number, _ = own.setdefault(hand.view().key, (len(own) + 1, hand))
            actions = " ".join(f'"{action}"' for action in moves)
            lines.append(f'p "" {hand.actor + 1} {number} "" {{ {actions} }} 0')
            for move in moves.values():
                write(after(hand, move), board)

    write_chance((chances := deals(rules)).values())
    for holes in chances:
        write(hand := Hand(rules, seed=0, holes=holes), hand.board)
    return pyspiel.load_efg_game("\n".join(lines)), [dict(own.values()) for own in sets]


def spiel_table(game, hands, agent):
    table = spiel_policy.TabularPolicy(game)
    for state in table.states:
        seat = state.current_player()
        hand = hands[seat][int(state.information_state_string().split("-")[2])]
        by_move, moves = answers(agent, hand), agent.menu.legal_moves(hand)
        for action in state.legal_actions():
            table.policy_for_key(state.information_state_string())[action] = by_move[
                moves[int(state.action_to_string(action))]
            ]
    return table


def nash_conv(game, hands, agent):
    """In bb/100."""
    return 100 * exploitability.nash_conv(game, spiel_table(game, hands, agent)) / agent.rules.big_blind


if __name__ == "__main__":
    for name in sys.argv[1:] or [name for name in SPOTS if name.startswith("small")]:
        with tempfile.TemporaryDirectory() as folder:
            run, rules = solve(name, folder), Rules.preset(name)
            agents = load(run, rules), load("pretrained-v1", rules)
        game, hands = as_openspiel(rules, agents[0].menu)
        print(f"{name}: {sum(map(len, hands)):,} information sets, {run.steps} iterations in {run.seconds:.1f} s")
        for title, agent in zip(("solved", "pretrained-v1"), agents, strict=True):
            ours, began = exploit(agent, rules, exact=True).nash_conv, time.monotonic()
            theirs = nash_conv(game, hands, agent)
            print(f"  {title}: NashConv {ours:.6f}, and by OpenSpiel {theirs:.6f} in {time.monotonic() - began:.0f} s")
