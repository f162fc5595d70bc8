"""Card removal between groups of hands."""

import numpy as np

from omaha_env.kernels import threaded_entry


@threaded_entry
def write_meetings(ours: np.ndarray, theirs: np.ndarray, out: np.ndarray) -> None:
    """The chance that two groups' hands share no card, from how often ours holds each, and theirs by card."""
    for group in range(len(ours)):
        meets, one = out[group], out.dtype.type(1)
        for other in range(len(meets)):
            meets[other] = one
        for card in range(len(theirs)):
            held, others = ours[group, card], theirs[card]
            for other in range(len(meets)):
                meets[other] *= max(one - held * others[other], one - one)
