"""No hand with a falsified payout is checked, even if all the lines that repeat it are changed to agree."""

import itertools
import re
from decimal import Decimal

import pytest

from omaha_env import Hand, Rules, phh
from omaha_env.histories.pokerstars.amounts import NUMBER, number
from tests.sites.ohh_writer import random_hands, to_ohh
from tests.sites.test_ohh import parse, replayed
from tests.sites.test_pokerstars import FOLDERS, changed, fixture, is_checked, texts
from tests.support import play

CENT = Decimal("0.01")


def with_one_line_changed(text):
    """Each figure of the payout changed a little and a lot, each payment sent to every other player, and each card."""
    names = re.findall(r"(?m)^Seat \d+: (.+) \(.* in chips", text)
    words = r"collected|won|[Tt]otal pot|Main pot|Side pot|\| Rake|Jackpot|Uncalled bet|Risk"
    lines = text.splitlines()
    for place, line in enumerate(lines):
        changes = []
        for figure in re.finditer(rf"(?:{words}) \(?\D?({NUMBER})", line) if "said" not in line else ():
            value = number(figure[1])
            for other in {value + CENT, value - CENT, value + 1, value * 2, 0} - {value}:
                changes.append(f"{line[: figure.start(1)]}{other}{line[figure.end(1) :]}")
        for name, form in itertools.product(names, ("{} collected ", "returned to {}\n")):
            if form.format(name) in f"{line.rstrip()}\n" and "said" not in line:
                others = {*names, "nobody"} - {name}
                changes += [f"{line.rstrip()}\n".replace(form.format(name), form.format(other)) for other in others]
        if (shown := re.search(r": shows (\[.{11,}?\])", line)) and f"showed {shown[1]}" in text:
            spare = next(card for card in map("".join, itertools.product("23456789", "cdhs")) if card not in text)
            changes += [line.replace(shown[1], shown[1].replace(card, spare)) for card in shown[1][1:-1].split()]
        for change in changes:
            yield change, "\n".join([*lines[:place], change, *lines[place + 1 :]])


@pytest.mark.parametrize("folder", FOLDERS)
def test_any_one_line(folder):
    changes = [each for text in texts(folder) if is_checked(text) for each in with_one_line_changed(text)]
    assert len(changes) > 200
    assert [line for line, text in changes if is_checked(text)] == []


def stars_text(hand, folder):
    """Without the summary's seats, so that the awards stand alone and only the referee can object."""
    phh.write(folder / "hand.txt", hand, "pokerstars")
    play, summary = (folder / "hand.txt").read_text().split("*** SUMMARY ***")
    return play + "*** SUMMARY ***" + re.sub(r"(?m)^Seat .*\n", "", summary)


def showdowns(seed):
    return [hand for hand in random_hands(seed, 2) if hand.showdown_order]


def test_chips_moved_from_any_award_to_any_player(tmp_path):
    tried = 0
    for hand in showdowns(5):
        text = stars_text(hand, tmp_path)
        assert is_checked(text)
        # Sites differ on odd chips only between boards, and between three hands that tie.
        ties = max(len(half) for pot in hand.pots for half in (pot.high, pot.low))
        least = 1 if len(hand.boards) == 1 and ties < 3 else 4 * ties * len(hand.pots)
        for award in re.finditer(r"(?m)^(\w+) collected (\S+) from (.*)", text):
            won = Decimal(award[2])
            for seat, moved in itertools.product(hand.live, {least, won}):
                if least <= moved <= won and award[1] != f"player_{seat}":
                    lines = f"{award[1]} collected {won - moved} from {award[3]}\n"
                    lines += f"player_{seat} collected {moved} from {award[3]}"
                    assert not is_checked(text[: award.start()] + lines + text[award.end() :]), f"{lines}\n{text}"
                    tried += 1
    assert tried > 300


def test_cards_swapped_between_any_two_who_are_paid_differently(tmp_path):
    tried = 0
    for hand in showdowns(6):
        text, holes = stars_text(hand, tmp_path), hand.holes
        for one, other in itertools.combinations(hand.live, 2):
            swapped = [*holes]
            swapped[one], swapped[other] = holes[other], holes[one]
            twin = Hand(hand.rules, 0, hand.button, swapped, hand.board).play_orders(hand.orders)
            if len(hand.boards) == 1 and max(abs(a - b) for a, b in zip(twin.payoffs, hand.payoffs, strict=True)) > 1:
                first, second = (" ".join(holes[seat]) for seat in (one, other))
                assert not is_checked(text.replace(first, "@").replace(second, first).replace("@", second))
                tried += 1
    assert tried > 50


def test_an_even_split_has_no_odd_chip_on_any_site():
    hand = play(Hand(Rules(rake=0.2), seed=0, holes=["AsAhKsKh", "AcAdKcKd"], board="2c7d9hJs3s"), "r6 c c c c c c c")
    document = to_ohh(hand)
    assert replayed(*parse(document)).checked
    for win, amount in zip(document["ohh"]["pots"][0]["player_wins"], (0.06, 0.04), strict=True):
        win["win_amount"] = amount
    with pytest.raises(ValueError, match="does not pay what the site did"):
        replayed(*parse(document))


def test_old_pokerstars_split_in_steps_of_five_cents(tmp_path):
    rules = Rules(blinds=(25, 50), stacks=500, rake=0.05)
    text = stars_text(play(Hand(rules, seed=0, holes=["AsAhKsKh", "AcAdKcKd"], board="2c7d9hJs3s"), "c " * 8), tmp_path)
    in_cents = r"(?<=[ (/])\d+(?=/50|[)\n]| (?:in chips|from|\|))"
    text = re.sub(in_cents, lambda chips: f"${int(chips[0]) * CENT}", text.replace(" (Play Money)", ""))
    text = text.replace("collected $0.48", "collected $0.50").replace("collected $0.47", "collected $0.45")
    assert not is_checked(text) and is_checked(text.replace("2020/", "2008/"))


def test_side_pots_that_are_not_stated_pass_only_near_a_known_way_to_rake_them():
    """The side pot of $8 pays none of the $1 of rake, what 5% of the main pot leaves, or its share."""
    passing = [
        cents
        for cents in range(680, 801)
        if is_checked(changed("OM4", "$7.38", f"${cents * CENT}", "$15.62", f"${23 - cents * CENT}"))
    ]
    assert all(min(abs(cents - known) for known in (738.5, 728.5, 707.7)) < 5 for cents in passing)
    assert {738, 728, 708} <= {*passing}


def test_a_tournament_pays_no_rake():
    assert not is_checked(changed("5", "collected 100", "collected 95", "won (100)", "won (95)", "Rake 0", "Rake 5"))


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [
        ("3", "for $24.35", "for $24.38"),
        ("3", "for $24.35", "for $24.32"),
        ("3", "Fee $0.25", "Fee $0.30"),
        ("3", "bob cashed", "ann cashed"),
        ("RC2", "Risk ($0.5)", "Risk ($7)"),
        ("4", "*** SUMMARY", "bob cashed out the hand for $0.50\n*** SUMMARY"),
    ],
)
def test_a_cash_out_is_what_the_hand_was_worth(label, old, new):
    assert is_checked(fixture(label)) and not is_checked(changed(label, old, new))
