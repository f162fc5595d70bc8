"""The walk against the engine played one hand at a time."""

import random

import numba
import numpy as np
import pytest
import torch
from scipy import stats

from omaha_agents import load as load_agent
from omaha_agents import match
from omaha_agents.belief.readers import reader_for
from omaha_agents.belief.walks.deals import Deals, Seating
from omaha_agents.belief.walks.kernels.lanes import HANDS, exp, load, store, total
from omaha_agents.belief.walks.kernels.payoffs import RANGE, write_payoff
from omaha_agents.belief.walks.networks import DealtNetwork, dealt_networks
from omaha_agents.belief.walks.walker import Walker
from omaha_agents.policies.inputs import LINE_SIZE
from omaha_agents.policies.network import by_street, networks_of
from omaha_agents.solving.gradients import EMPHASIS, Regularisation, batch_gradient
from omaha_env import ActionMenu, Hand, Rules
from omaha_env.cards import names_in
from omaha_env.kernels import hand_record
from tests.solving.support import as_policy, random_layers
from tests.support import GAMES, play_out


@numba.njit
def payoff(tables, learner, deals, ranges, out):
    write_payoff(tables[0], learner, deals[0], ranges, out)


def test_lanes_do_what_numpy_does():
    @numba.njit
    def work(left, right, out):
        store(out, exp(0 - load(left)) * (load(left) > load(right)) + 2 / (load(right) + 1))
        return total(load(left))

    left, right = np.random.default_rng(0).uniform(0, 12, (2, HANDS)).astype(np.float32)
    out = np.empty(HANDS, np.float32)
    assert work(left, right, out) == pytest.approx(left.sum())
    assert out == pytest.approx(np.exp(-left) * (left > right) + 2 / (right + 1), abs=1e-5)


@pytest.mark.parametrize("hi_lo", [False, True])
def test_the_weights_make_up_for_drawing_more_strong_hands(hi_lo):
    boards, holes, deals = Deals.draw(Rules(hi_lo=hi_lo), 1500, np.random.default_rng(0))
    deals = deals[:, 0]
    assert not (holes & boards.sum(axis=1, keepdims=True)).any()
    assert stats.chisquare([(boards >> card & 1).sum() for card in range(52)]).pvalue > 0.001

    aces, weights = sum(holes >> card & 1 for card in (12, 25, 38, 51)), deals["weights"]
    pairs = deals["meets"] * weights[:, None, :] / HANDS
    for found, expected in [
        ((aces * weights).mean(axis=1), 4 / 13),
        (np.einsum("dto,dt,do->d", pairs, aces, aces), 4 / 13 * 4 * 3 / 51),
    ]:
        assert abs(found.mean() - expected) < 3.5 * stats.sem(found) < 0.1 * expected
    assert aces.mean() > 4 / 13 + 0.01


@pytest.mark.parametrize("game", GAMES)
def test_payoffs_are_the_engines_with_side_pots_and_split_pots(game):
    """Each opponent's range is one hand, or heads-up any mixture. Large blinds make odd chips too small to count."""
    rng, checked = random.Random(game), 0
    for trial in range(12):
        players = 2 + trial % (9 - GAMES[game]["hole_cards"])
        stacks = [rng.randint(3, 30) * 10**5 for _ in range(players)]
        antes = {"ante": rng.choice([0, 10**4]), "big_blind_ante": rng.choice([0, 10**5])}
        rules = Rules(players=players, blinds=(10**5 // 2, 10**5), stacks=stacks, **antes, **GAMES[game])
        (board,), (holes,), deals = Deals.draw(rules, 1, np.random.default_rng(trial))
        line, learner = play_out(Hand(rules, seed=0), rng), rng.randrange(players)
        others = [seat for seat in range(players) if seat != learner]
        lineups = [apart(holes, players - 1, rng) for _ in range(3 if players == 2 else 1)]
        ranges = np.zeros(players, RANGE)
        for weight, lineup in enumerate(lineups, 1):
            ranges["reach"][others, lineup] += weight
        ranges["mass"] = ranges["reach"] @ deals[0, 0]["meets"]
        found = np.empty(HANDS, np.float32)
        payoff(hand_record(line), learner, deals, ranges, found)

        for ours in range(0, HANDS, 3 if players < 4 else 1):
            expected = mass = 0
            for weight, lineup in enumerate(lineups, 1):
                if not (holes[lineup] & holes[ours]).any():
                    seats = dict(zip(others, lineup, strict=True)) | {learner: ours}
                    cards = [names_in(int(holes[seats[seat]])) for seat in range(players)]
                    hand = replayed(line, cards, [names_in(int(card))[0] for card in board])
                    chance = weight * deals[0, 0]["meets"][lineup, ours].prod()
                    expected, mass = expected + chance * hand.payoffs[learner] / rules.big_blind, mass + chance
                    checked += 1
            assert abs(found[ours] - expected) <= 1e-3 * mass
    assert checked > 50


@pytest.mark.parametrize(("game", "players"), [("plo", 3), ("plo", 4), ("big-o", 4), ("plo5", 5)])
def test_narrow_ranges_share_one_pot(game, players):
    """All limp and check down with the same tenth of the hands. From one sample they would win 130 to 200% of it."""
    rules = Rules.preset(game, players=players)
    _, holes, deals = Deals.draw(rules, 2000, np.random.default_rng(0), players - 1)
    line, found, won, met = Hand(rules, seed=0), np.empty(HANDS, np.float32), 0, 0
    while line.actor is not None:
        line.apply("c")
    for deal, samples in enumerate(deals):
        ranges, held = np.zeros(players, RANGE), np.arange(-1, players - 1).clip(0)
        ranges["reach"] = holes[deal ^ held] % 11 == 0
        ranges["mass"] = np.einsum("st,sto->so", ranges["reach"], samples["meets"][held])
        payoff(hand_record(line), 0, deals[deal:], ranges, found)
        own = ranges["reach"][0] * samples[0]["weights"]
        won, met = won + own @ found, met + own @ ranges["mass"][1:].prod(axis=0)
    assert 1 + won / met == pytest.approx(1, abs=0.015 * (players - 1))


def apart(holes, count, rng):
    """Some hands that share no card."""
    while True:
        chosen = []
        for hand in rng.sample(range(HANDS), HANDS):
            if not (holes[chosen] & holes[hand]).any():
                chosen.append(hand)
        if len(chosen) >= count:
            return chosen[:count]


def replayed(line, holes, board):
    hand = Hand(line.rules, seed=0, holes=holes, board=board)
    for move in line.actions:
        hand.apply(move)
    return hand


def results(walker, learners, opponents, guide, rng, as_policy=False):
    """What each learner wins in the same walks, against layers or a reader."""
    cards, won = walker.deal(rng), []
    opponents = dealt_networks(opponents, cards) if isinstance(opponents, dict) else opponents
    walker.sample(opponents, dealt_networks(guide, cards), rng, as_policy)
    for networks in (dealt_networks(layers, cards) for layers in learners):
        walker.decide(networks, 0.0)
        won.append(walker.results().ravel())
    return np.array(won)


@pytest.mark.parametrize(
    "rules", [Rules(3, stacks=(400, 90, 200)), Rules.preset("courchevel8"), Rules.preset("small-flop")]
)
def test_asking_an_agent_gives_the_walks_that_its_network_does(rules):
    menu = ActionMenu(rules)
    ours, theirs, walker = (
        random_layers(menu, 1),
        random_layers(menu, 2),
        Walker(Seating(rules, rules.players), menu, 4, 2, EMPHASIS),
    )
    reader = reader_for(load_agent(as_policy(theirs, rules), rules))
    direct, asked = (results(walker, [ours], each, ours, np.random.default_rng(0), True) for each in (theirs, reader))
    assert np.median(np.abs(asked - direct)) < 0.01 * np.median(np.abs(direct))  # rounding may send a walk elsewhere


@pytest.mark.parametrize(
    ("rules", "fractions"),
    [
        (Rules(stacks=24), None),
        (Rules.preset("courchevel8", betting="no-limit", stacks=(16, 30), ante=1), [0.6]),
        (Rules(stacks=24, rake=0.2, rake_cap=6, small_blind_first=True, dead_posts=(1, 0)), None),
        (Rules(stacks=24, rake=0.2, bomb_pot=True, ante=3), None),
    ],
    ids=["plo", "courchevel", "raked", "bomb pot"],
)
def test_a_walk_values_a_strategy_as_a_match_does(rules, fractions, monkeypatch):
    monkeypatch.setattr("omaha_agents.policies.solved.TINY_PRICE", 0)  # a walk's learner plays by its network alone
    menu, rng = ActionMenu(rules, fractions), np.random.default_rng(0)
    ours, theirs = random_layers(menu, 1), random_layers(menu, 6 if fractions else 2)
    walker = Walker(
        Seating(rules, 2), menu, 16, 8, EMPHASIS._replace(faint_line=0.3)
    )  # so that many raises are skipped
    walks = [100 * results(walker, [ours], theirs, ours, rng).mean() for _ in range(50)]
    played = match([as_policy(layers, rules, menu) for layers in (ours, theirs)], rules, 40_000, reruns=False).agents[0]
    margin = 1.5 * np.hypot(played.ci95, 2 * stats.sem(walks))
    assert abs(np.mean(walks) - played.bb_per_100) < margin < abs(played.bb_per_100)


def test_numpy_passes_a_gradient_back_as_torch_does():
    rules, menu, rng = Rules(), ActionMenu("plo"), np.random.default_rng(0)
    layers, cards = random_layers(menu), Walker(Seating(rules, 2), menu, 3, 1, EMPHASIS).deal(rng)[2]
    leaves = {name: torch.tensor(layer, requires_grad=True) for name, layer in layers.items()}
    ours, theirs = DealtNetwork(by_street(layers)[2], cards), networks_of(leaves, torch.relu_)[2]
    inputs, deals = rng.standard_normal((5, LINE_SIZE), np.float32), np.array([0, 0, 1, 2, 2])
    for_hand, for_line = theirs.board(torch.tensor(cards.boards))
    lines = theirs.line(torch.tensor(inputs), for_line[deals])
    traits = theirs.hand(torch.tensor(cards.hands), for_hand[:, None]).mT
    assert ours.lines(inputs, deals) == pytest.approx(lines.detach().numpy(), abs=1e-4)

    of_outputs = [rng.standard_normal(each.shape, np.float32) for each in (lines, traits)]
    expected = torch.autograd.grad([lines, traits], list(leaves.values()), list(map(torch.from_numpy, of_outputs)))
    found = ours.gradients(*of_outputs)
    for name, gradient in zip(leaves, expected, strict=True):
        assert found[name] == pytest.approx(gradient[2].numpy(), abs=1e-3 * float(gradient.abs().max()))


def test_the_gradient_leads_to_a_better_strategy_on_other_deals():
    rules, menu = Rules(players=3, stacks=30, hi_lo=True), ActionMenu("plo8")
    layers, walker = random_layers(menu), Walker(Seating(rules, 3), menu, 16, 6, EMPHASIS)
    gradients = batch_gradient(walker, layers, layers, Regularisation(), np.random.default_rng(0))
    stepped = [
        {name: layer + sign * 0.1 * gradients[name] / np.linalg.norm(gradients[name]) for name, layer in layers.items()}
        for sign in (1, 0, -1)
    ]
    rng = np.random.default_rng(1)
    up, level, down = np.mean([results(walker, stepped, layers, layers, rng) for _ in range(8)], axis=(0, 2))
    assert up > level > down


def test_seatings_cover_the_seats_and_the_depths():
    walks, stacks = Seating(Rules(players=6), 4, (20, 400), 0.25).draw(2000, 2, np.random.default_rng(0))
    _, learners, buttons = walks.T
    assert {*learners} == {*buttons} == {0, 1, 2, 3} and not stacks[:, 4:].any()
    assert stats.chisquare(np.bincount((learners - buttons)[::2] % 4)).pvalue > 0.001
    assert (stacks[:, :4].min(), stacks.max()) == (20, 400)
    assert (stacks[:, :4] == 200).all(axis=1).mean() == pytest.approx(0.25, abs=0.03)


def test_an_opponent_who_re_raised_by_mistake_goes_on_bluffing_in_that_round():
    agent = load_agent("pretrained-v1", "plo")

    def mistakes(**changes):
        """The share of mistakes: the most before any re-raise, and the mean in raises that follow a mistake."""
        walker = Walker(Seating(agent.rules, 2), agent.menu, 64, 2, EMPHASIS._replace(**changes))
        networks = dealt_networks(agent.policy.float_layers, walker.deal(rng := np.random.default_rng(0)))
        walker.sample(networks, networks, rng)
        nodes, tables = walker.walks.nodes[: walker.count], walker.walks.tables[: walker.count]
        parents, bets = nodes[nodes["parent"]], tables["raises"][np.arange(len(nodes)), :, nodes["street"]].sum(axis=1)
        raised = (nodes["parent"] >= 0) & ~parents["learning"] & (nodes["order"] > 0)
        again = nodes["trembled"][raised & (parents["trembled"] > 0.5)]
        return nodes["trembled"][bets < 2].max(), again.mean() if len(again) else 0

    (first, persistent), (_, meek) = mistakes(tremble=0.005), mistakes(tremble=0.005, persistence=0.0)
    assert first == 0 and persistent > meek + 0.1
    assert mistakes() == (0, 0)
