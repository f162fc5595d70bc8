"""From sampled walks to the value of each hand's actions, and to the gradient of the learner's logits."""

import numpy as np

from omaha_agents.belief.walks.kernels.lanes import Lanes, load, mean, spread, store, total
from omaha_agents.belief.walks.kernels.nodes import NO_PARENT, SAMPLED, SETTLED, SampledWalks, softmax, write_logits
from omaha_agents.belief.walks.kernels.payoffs import opposing_mass
from omaha_env.kernels import CALL_ACTION, inlined, threaded_entry

_OFF_RANGE = 0.1  # hands that seldom come this way still learn, so that they can find out whether they should
_POT_POWER, _LARGEST_POT = 0.2, 200  # keep big pots from drowning out small ones


@threaded_entry
def decide(
    walks: SampledWalks,
    rows: np.ndarray,
    starts: np.ndarray,
    lines: np.ndarray,
    traits: np.ndarray,
    temperature: float,
    magnet: float,
) -> None:
    """Fill the chances and penalties at the learner's nodes in `rows`, where the penalties hold the guide's logits."""
    for row, index in enumerate(rows):
        mask, logits, penalties = walks.masks[index], walks.chances[index], walks.penalties[index]
        write_logits(mask, lines[row], traits[walks.nodes[index].deal], logits)
        for action in range(len(mask)):
            if mask[action]:
                store(
                    penalties[action],
                    (temperature + magnet) * load(logits[action]) - magnet * load(penalties[action]),
                )
        softmax(mask, starts[row], logits)


@threaded_entry
def pass_reach_down(walks: SampledWalks, count: int, deals: np.ndarray) -> None:
    """Fill the learner's own range at every node. Unlike the others', it includes the hands' weights."""
    for index in range(count):
        node = walks.nodes[index]
        reach = load(deals[node.deal, 0].weights) * load(deals[node.deal, 0].starts[node.learner])
        if node.parent != NO_PARENT:
            reach = load(walks.ranges[node.parent, node.learner].reach)
            if walks.nodes[node.parent].learning:
                reach *= load(walks.chances[node.parent, node.slot])
        store(walks.ranges[index, node.learner].reach, reach)


@inlined
def _estimate(walks: SampledWalks, index: int, action: int) -> Lanes:
    """An unbiased value. A raise size that was not followed counts as a call, and one that was makes up for it."""
    call = load(walks.values[index, CALL_ACTION])
    if not walks.importance[index, action]:
        return call
    return call + (load(walks.values[index, action]) - call) * walks.importance[index, action]


@threaded_entry
def back_up(walks: SampledWalks, count: int, deals: np.ndarray, results: np.ndarray) -> None:
    """Pass values from the leaves to the roots. `results` gets the learner's mean in each walk, in big blinds."""
    for index in range(count - 1, -1, -1):
        node, value = walks.nodes[index], spread(0)
        if node.learning:
            for action in range(walks.masks.shape[1]):
                if walks.masks[index, action]:
                    value += load(walks.chances[index, action]) * _estimate(walks, index, action)
        else:
            value = load(walks.values[index, SETTLED]) + load(walks.values[index, SAMPLED])
        if node.bonus:
            value += opposing_mass(walks.ranges[index], node.learner) * node.bonus
        if node.parent == NO_PARENT:
            results[node.slot] = mean(
                value * load(deals[node.deal, 0].weights) * load(deals[node.deal, 0].starts[node.learner])
            )
        else:
            store(walks.values[node.parent, node.slot], value * node.scale)


@threaded_entry
def write_logit_gradients(walks: SampledWalks, count: int, deals: np.ndarray, reach_power: float) -> None:
    """Replace the penalties by the softmax policy gradient."""
    for index in range(count):
        node, mask = walks.nodes[index], walks.masks[index]
        if not node.learning:
            continue
        reach, everyone = load(walks.ranges[index, node.learner].reach), load(deals[node.deal, 0].weights)
        chances, gradients, usual = walks.chances[index], walks.penalties[index], spread(0)
        stakes = opposing_mass(walks.ranges[index], node.learner) * node.stakes
        for action in range(len(mask)):
            if mask[action]:
                store(gradients[action], _estimate(walks, index, action) - stakes * load(gradients[action]))
                usual += load(chances[action]) * load(gradients[action])
        share = max(mean(reach), 1e-20)
        weights = (reach * (1 / share) + _OFF_RANGE * everyone) * (
            node.weight
            * share**reach_power
            / node.pot**_POT_POWER
            * min(_LARGEST_POT / node.pot, 1) ** (1 - _POT_POWER)
        )
        for action in range(len(mask)):
            if mask[action]:
                store(gradients[action], weights * load(chances[action]) * (load(gradients[action]) - usual))


@threaded_entry
def add_gradients(
    walks: SampledWalks,
    rows: np.ndarray,
    lines: np.ndarray,
    traits: np.ndarray,
    of_lines: np.ndarray,
    of_traits: np.ndarray,
) -> None:
    """Carry the logits' gradients back through the product of line and traits, into zeroed arrays of their shapes."""
    for row, index in enumerate(rows):
        deal, mask, gradients = walks.nodes[index].deal, walks.masks[index], walks.penalties[index]
        for trait in range(lines.shape[2]):
            gradient = load(of_traits[deal, trait])
            for action in range(len(mask)):
                if mask[action]:
                    of_lines[row, action, trait] = total(load(gradients[action]) * load(traits[deal, trait]))
                    gradient += lines[row, action, trait] * load(gradients[action])
            store(of_traits[deal, trait], gradient)
