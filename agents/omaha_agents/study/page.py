"""A review as one HTML page, with the styles and the replayer of a match's report."""

import itertools
import os
from typing import TYPE_CHECKING

from omaha_agents.evaluation.results.names import short_names
from omaha_agents.reports.page import write_html
from omaha_agents.reports.replays import Replay, replay_of
from omaha_agents.study import wording
from omaha_env import phh

if TYPE_CHECKING:
    from omaha_agents.study.result import Review


def write_page(review: "Review", path: str | os.PathLike[str]) -> None:
    replays = [_replay(each.replay, each.move_number) for each in review.disagreements]
    short = short_names([review.player, *(name for replay in replays for name in replay.names)])
    write_html(path, "review.html", review=review, replays=replays, short=short, words=wording)


def _replay(record: phh.Replay, move_number: int) -> Replay:
    """The hand has random cards in place of those that the file does not reveal, and they must not be shown."""
    hand = record.hand
    unknown = set(itertools.chain(hand.board, *hand.holes)).difference(record.known_board, *record.known_holes)
    net = [float(each / record.unit) for each in record.net] if record.net else None
    return replay_of(hand, record.names, move=move_number, in_big_blinds=True, unknown=unknown, net=net)
