"""From grown trees to the value of each hand's actions, and to the gradient of the learner's logits."""

import numpy as np

from omaha_agents.solving.kernels.lanes import Lanes, load, mean, spread, store, total
from omaha_agents.solving.kernels.payoffs import opposing_mass
from omaha_agents.solving.kernels.tree import NO_PARENT, SAMPLED, SETTLED, SampledTrees, soften, write_logits
from omaha_env.kernels import CALL_ACTION, inlined, threaded_entry

_OFF_RANGE = 0.1  # hands that seldom come this way still learn, so that they can find out whether they should
_REACH_POWER = 0.3  # likewise for lines that the learner seldom takes
_POT_POWER = 0.2  # keeps big pots from drowning out small ones


@threaded_entry
def decide(
    tree: SampledTrees,
    rows: np.ndarray,
    starts: np.ndarray,
    lines: np.ndarray,
    traits: np.ndarray,
    slow_lines: np.ndarray,
    slow_traits: np.ndarray,
    temperature: float,
    magnet: float,
) -> None:
    """Fill the chances and restraints of the learner's nodes in `rows`."""
    for row, index in enumerate(rows):
        mask, logits, restraints = tree.masks[index], tree.chances[index], tree.restraints[index]
        write_logits(mask, lines[row], traits[tree.nodes[index].deal], logits)
        write_logits(mask, slow_lines[row], slow_traits[tree.nodes[index].deal], restraints)
        for action in range(len(mask)):
            if mask[action]:
                store(
                    restraints[action],
                    (temperature + magnet) * load(logits[action]) - magnet * load(restraints[action]),
                )
        soften(mask, starts[row], logits)


@threaded_entry
def pass_reach_down(tree: SampledTrees, count: int, deals: np.ndarray) -> None:
    """Fill the learner's own range at every node. Unlike the others', it includes the hands' weights."""
    for index in range(count):
        node = tree.nodes[index]
        reach = load(deals[node.deal].weights) * load(deals[node.deal].starts[node.learner])
        if node.parent != NO_PARENT:
            reach = load(tree.ranges[node.parent, node.learner].reach)
            if tree.nodes[node.parent].learning:
                reach *= load(tree.chances[node.parent, node.slot])
        store(tree.ranges[index, node.learner].reach, reach)


@inlined
def _estimate(tree: SampledTrees, index: int, action: int) -> Lanes:
    """An unbiased value. A raise size that was not followed counts as a call, and one that was makes up for it."""
    call = load(tree.values[index, CALL_ACTION])
    if not tree.boosts[index, action]:
        return call
    return call + (load(tree.values[index, action]) - call) * tree.boosts[index, action]


@threaded_entry
def back_up(tree: SampledTrees, count: int, deals: np.ndarray, results: np.ndarray) -> None:
    """Pass values from the leaves to the roots. `results` gets the learner's mean in each walk, in big blinds."""
    for index in range(count - 1, -1, -1):
        node, value = tree.nodes[index], spread(0)
        if node.learning:
            for action in range(tree.masks.shape[1]):
                if tree.masks[index, action]:
                    value += load(tree.chances[index, action]) * _estimate(tree, index, action)
        else:
            value = load(tree.values[index, SETTLED]) + load(tree.values[index, SAMPLED])
        if node.parent == NO_PARENT:
            results[node.slot] = mean(
                value * load(deals[node.deal].weights) * load(deals[node.deal].starts[node.learner])
            )
        else:
            store(tree.values[node.parent, node.slot], value * node.scale)


@threaded_entry
def write_pulls(tree: SampledTrees, count: int, deals: np.ndarray, usage: np.ndarray) -> None:
    """Replace the restraints by the softmax policy gradient, and add up how much each action is played."""
    for index in range(count):
        node, mask = tree.nodes[index], tree.masks[index]
        if not node.learning:
            continue
        reach, everyone = load(tree.ranges[index, node.learner].reach), load(deals[node.deal].weights)
        chances, pulls, usual = tree.chances[index], tree.restraints[index], spread(0)
        stakes = opposing_mass(tree.ranges[index], node.learner) * node.stakes
        for action in range(len(mask)):
            if mask[action]:
                store(pulls[action], _estimate(tree, index, action) - stakes * load(pulls[action]))
                usual += load(chances[action]) * load(pulls[action])
                usage[node.street, int(node.facing_bet), action] += node.weight * mean(reach * load(chances[action]))
        share = max(mean(reach), 1e-20)
        weights = (reach * (1 / share) + _OFF_RANGE * everyone) * (
            node.weight * share**_REACH_POWER / node.pot**_POT_POWER
        )
        for action in range(len(mask)):
            if mask[action]:
                store(pulls[action], weights * load(chances[action]) * (load(pulls[action]) - usual))


@threaded_entry
def add_gradients(
    tree: SampledTrees,
    rows: np.ndarray,
    lines: np.ndarray,
    traits: np.ndarray,
    of_lines: np.ndarray,
    of_traits: np.ndarray,
) -> None:
    """Carry the pulls back through the product of line and traits, into zeroed arrays of their shapes."""
    for row, index in enumerate(rows):
        deal, mask, pulls = tree.nodes[index].deal, tree.masks[index], tree.restraints[index]
        for trait in range(lines.shape[2]):
            gradient = load(of_traits[deal, trait])
            for action in range(len(mask)):
                if mask[action]:
                    of_lines[row, action, trait] = total(load(pulls[action]) * load(traits[deal, trait]))
                    gradient += lines[row, action, trait] * load(pulls[action])
            store(of_traits[deal, trait], gradient)
