"""Results in words, for the terminal and the page alike."""

from collections.abc import Iterable, Sequence

from omaha_agents.evaluation.results.types import MatchResult, Standing, TournamentResult

STATISTICS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "aggression_factor": "AF",
    "aggression_frequency": "AFq",
    "went_to_showdown": "WTSD",
    "won_at_showdown": "W$SD",
}
HI_LO_STATISTICS = {"scoops": "Scoops", "quarters": "Quarters"}
_MEANINGS = {
    "vpip": "Called or raised before the flop.",
    "pfr": "Raised before the flop.",
    "three_bet": "Raised again when facing a first raise before the flop.",
    "aggression_factor": "Bets and raises for each call, from the flop on.",
    "aggression_frequency": "Bets and raises, of all moves but checks from the flop on.",
    "went_to_showdown": "Went to showdown, of the flops seen.",
    "won_at_showdown": "Won some of the pot, of the showdowns.",
    "scoops": "Took all that could be won, of the showdowns.",
    "quarters": "Took a quarter of that, of the showdowns.",
}
_POSITIONS = {
    "BTN": "the button",
    "SB": "the small blind",
    "BB": "the big blind",
    "UTG": "under the gun",
    "LJ": "the lojack",
    "HJ": "the hijack",
    "CO": "the cutoff",
}


def statistic_meanings(hi_lo: bool) -> dict[str, tuple[str, str]]:
    """By field, the title and what it counts."""
    return {
        field: (title, _MEANINGS[field]) for field, title in (STATISTICS | (HI_LO_STATISTICS if hi_lo else {})).items()
    }


def positions_in_words(names: Iterable[str]) -> str:
    return "; ".join(f"{name}: {_POSITIONS[name]}" for name in names if name in _POSITIONS) + "."


def places_in_words(result: MatchResult | TournamentResult) -> dict[str, str]:
    """By label: "1", or "1-2" for one that is too close to another to call."""
    labels = [agent.label for agent in result.ranking]
    places = {label: [rank, rank] for rank, label in enumerate(labels, 1)}
    for higher, lower in result.too_close_to_call:
        places[higher][1] += 1
        places[lower][0] -= 1
    return {label: "-".join(map(str, dict.fromkeys(ends))) for label, ends in places.items()}


def close_groups(result: MatchResult | TournamentResult) -> list[list[str]]:
    """The stretches of the ranking in which close calls link the agents."""
    labels = [agent.label for agent in result.ranking]
    linked = {at for pair in result.too_close_to_call for at in range(*map(labels.index, pair))}
    groups: list[list[str]] = []
    for at in sorted(linked):
        if at - 1 not in linked:
            groups.append([labels[at]])
        groups[-1].append(labels[at + 1])
    return groups


def weight_interval(agent: Standing) -> str:
    low, high = (f"{100 * end:.0f}" for end in agent.nash_weight_interval)
    return f"({low}-{high}%)"


def ranking_meanings(result: MatchResult | TournamentResult, with_places: bool = True) -> dict[str, str]:
    """By heading, what the columns of a ranking mean."""
    meanings, is_raked = {}, result.settings.rules.rake
    if isinstance(result, TournamentResult):
        if is_raked:
            lead = "half of what an agent wins less what its opponent does"
            meanings["Lead on Nash"] = (
                f"Decides the order. Its lead on the Nash mixture, whose members have 0. A lead is {lead}."
            )
        else:
            meanings["Against Nash"] = "Decides the order. What it wins from the Nash mixture, whose members have 0."
        meanings["Nash weight"] = (
            "Its share in the mixture of these agents that none of them beats, with a 95% interval."
        )
        meanings["Against all"] = "Its mean over all opponents, which rewards beating the weak by more."
        if any(agent.mixed for agent in result.agents):
            meanings["Mixed tables"] = "Its rate at tables with two or more different opponents. The order ignores it."
    elif not result.settings.raw:
        meanings["bb/100"] = "The win rate, with the luck of the cards taken out."
        meanings["As the chips fell"] = "The same hands in plain chips, luck included: the same rate, with more noise."
    if is_raked:
        meanings["Rake paid"] = "Its part of the rake, by the chips that it put in. The other rates are after rake."
    if with_places and result.too_close_to_call:
        meanings["A range of places"] = "The order there is within the noise, or a dead heat. More hands cut the noise."
    return meanings


def method_in_words(matches: Sequence[MatchResult]) -> str:
    """How a match, or the matches of a tournament, were played and counted."""
    methods = [match.settings for match in matches]
    words = ["plain chips on independent deals" if methods[0].raw else "duplicate deals, luck taken out"]
    if reruns := sum(each.reruns for each in methods):
        words.append("reruns" + " in some matches" * (reruns < len(methods)))
    if lengths := [each.session_hands for each in methods if each.session_hands]:
        count = f"{matches[0].hands // (lengths[0] * len(matches[0].agents)):,} \N{MULTIPLICATION SIGN} " * (
            len(matches) == 1
        )
        count += f"{len(matches[0].agents)} " * (len(matches) == 1)
        sessions = f"{count}sessions of {' or '.join(f'{length:,}' for length in sorted(set(lengths)))} hands"
        words.append(sessions + " in some matches" * (len(lengths) < len(methods)))
    return ", ".join(
        words + ["stacks carried over"] * methods[0].carry_stacks + ["after rake"] * bool(methods[0].rules.rake)
    )
