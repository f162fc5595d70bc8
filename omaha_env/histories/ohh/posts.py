"""What an Open Hand History's posts mean. The specification does not say how much of an extra blind is live."""

from collections import defaultdict
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice, product

from omaha_env.histories.amounts import ZERO
from omaha_env.histories.sites.hand import (
    ANTE,
    BIG_BLIND,
    DEAD,
    MOST_POSTS,
    POST,
    SMALL_BLIND,
    STRADDLE,
    Post,
    SiteHand,
)

LATE_DEAD, EXTRA_BLIND = "late dead blind", "extra blind"
"""Kinds of `Post` as they are stated, which a reading turns into DEAD and POST."""
_LATE = (LATE_DEAD, EXTRA_BLIND)
_MOST_READINGS = 64


def readings_of(hand: SiteHand, are_totals: bool) -> Iterator[list[Post]]:
    """The likeliest first. With `are_totals`, a post on top of a blind may give the sum of both."""
    late = _late_blinds(hand)
    if not late and all(post.kind in (ANTE, SMALL_BLIND, BIG_BLIND) for post in hand.posts):
        yield hand.posts
        return
    if len(hand.posts) > MOST_POSTS:
        raise ValueError(f"a hand has at most {MOST_POSTS} blinds and antes")
    places = sorted(range(len(hand.posts)), key=lambda place: place in late or hand.posts[place].kind in _LATE)
    live, choices = defaultdict[str, Decimal](Decimal), []
    for place in places:
        post = hand.posts[place]
        if place in late or post.kind in _LATE:
            splits = _splits(hand, post, live[post.name], are_totals)
            choices.append([_as_posts(post.name, *split) for split in splits])
            live[post.name] += splits[0][1]
        elif post.kind == STRADDLE:
            totals = dict.fromkeys([live[post.name] + post.amount, *[post.amount] * are_totals])
            choices.append([[post._replace(amount=total)] for total in totals])
            live[post.name] += post.amount
        else:
            choices.append([[post]])
            live[post.name] += post.amount * (post.kind in (SMALL_BLIND, BIG_BLIND))
    for chosen in islice(product(*choices), _MOST_READINGS):
        yield [post for posts in chosen for post in posts]


def _late_blinds(hand: SiteHand) -> set[int]:
    """The places of the blinds that some writers use for posts: a second small one, or a big one of another size."""
    smalls = [place for place, post in enumerate(hand.posts) if post.kind == SMALL_BLIND]
    bigs = [place for place, post in enumerate(hand.posts) if post.kind == BIG_BLIND]
    if len(smalls) < 2 and len(bigs) < 2:
        return set()
    small = {hand.posts[place].name for place in smalls[:1]}
    odd = (place for place in bigs[1:] if hand.posts[place].amount > hand.blinds[1] or hand.posts[place].name in small)
    return {*smalls[1:], *odd}


def _splits(hand: SiteHand, post: Post, live: Decimal, are_totals: bool) -> list[tuple[Decimal, Decimal]]:
    """The dead chips and the live ones that a post may add for a player who has some `live` already."""
    (small, big), chips = hand.blinds, post.amount
    own = [each for each in hand.posts if each.name == post.name]
    lacking = max(big - live, ZERO)
    dead, whole = (chips, ZERO), (ZERO, chips)
    both = [(chips - lacking, lacking)] * (0 < lacking < chips)
    is_all_in = any(seat.name == post.name and seat.stack <= sum(each.amount for each in own) for seat in hand.seats)
    if both and chips == small + lacking and sum(each.kind in _LATE for each in own) <= 1:
        splits = [*both, whole, dead]
    elif post.kind in (EXTRA_BLIND, BIG_BLIND) and (chips >= (lacking or big) or is_all_in):
        splits = [whole, dead, *both]
    else:
        splits = [dead, whole, *both]
    return [*dict.fromkeys(splits), *[(ZERO, chips - live)] * (are_totals and 0 < live <= chips)]


def _as_posts(name: str, dead: Decimal, live: Decimal) -> list[Post]:
    return [post for post in (Post(name, DEAD, dead), Post(name, POST, live)) if post.amount]
