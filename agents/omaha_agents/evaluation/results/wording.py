"""Results in words, for the terminal and the page alike."""

from collections.abc import Sequence

from omaha_agents.evaluation.results.types import MatchResult

STATISTICS = {
    "vpip": "VPIP",
    "pfr": "PFR",
    "three_bet": "3-bet",
    "aggression_factor": "AF",
    "aggression_frequency": "AFq",
    "went_to_showdown": "WTSD",
    "won_at_showdown": "W$SD",
}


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
