"""The lines from the table's name to the summary: seats, posts, cards, actions and awards."""

import re
from decimal import Decimal

from omaha_env.checks import shown
from omaha_env.game.moves import STREETS
from omaha_env.histories.errors import Source
from omaha_env.histories.pokerstars import lines
from omaha_env.histories.pokerstars.amounts import number
from omaha_env.histories.pokerstars.ledger import Ledger
from omaha_env.histories.pokerstars.lines import RUNS, cards_in, legible_cards
from omaha_env.histories.sites.hand import BIG_BLIND, DEAD, POST, SMALL_BLIND, Post, Seat, SiteHand, SiteMove
from omaha_env.limits import MAX_SEATS


class BodyReader:
    def __init__(self, hand: SiteHand, ledger: Ledger, body: list[str]) -> None:
        self.hand, self.ledger, self._body = hand, ledger, body
        self.capped: str | None = None
        """A player who reached the table's cap."""
        self.is_double_board = False
        self.dealt_face_up: set[str] = set()
        self._street, self._paid, self._bets = 0, ledger.paid, ledger.paid.bets
        self._stacks: dict[str, Decimal] = {}
        self._longest_first: tuple[str, ...] = ()
        self._folded: set[str] = set()
        self._has_begun = self._is_showdown = False

    def read(self, source: Source) -> None:
        line = source[1]
        if line.startswith(self._longest_first):
            for name in self._longest_first:  # one name may begin with another
                if line.startswith(name) and self._read_player(name, line[len(name) :], source):
                    return
            if self._is_chatter(line):
                return
        if not self._has_begun and self._read_table(line):
            return
        if street := lines.STREET.match(line):
            self._read_street(street, *legible_cards(line))
        elif line.startswith("Dealt to "):
            self._read_deal(line.removeprefix("Dealt to "))
        elif uncalled := lines.UNCALLED.match(line):
            name = next((name for name in self._stacks if name.strip() == uncalled[2].strip()), uncalled[2])
            self._give_back(name, number(uncalled[1]), source)
        elif drop := lines.DROP.match(line):
            self.hand.cash_drop += number(drop[1])
        elif splash := lines.SPLASH.match(line):
            self.hand.cash_drop += number(splash[1])
            self.ledger.has_splash = True
        elif lines.MOVES_CHIPS.search(line):
            raise ValueError("this player has no seat")

    def _is_chatter(self, line: str) -> bool:
        """Whether it only tells of a player, whose name may make it look like any other kind of line."""
        if not self._has_begun and lines.SEAT.match(line):
            return False
        for rest in (line[len(name) :] for name in self._longest_first if line.startswith(name)):
            if rest.startswith((": ", " collected")) and lines.MOVES_CHIPS.search(rest):
                raise ValueError("this line cannot be read")
            if lines.CHATTER.match(rest):
                return True
        return False

    def _read_table(self, line: str) -> bool:
        if seat := lines.SEAT.match(line):
            if len(self.hand.seats) == MAX_SEATS:
                raise ValueError(f"a table has at most {MAX_SEATS} seats")
            self._stacks[seat[2]] = stack = number(seat[3])
            self.hand.seats.append(Seat(int(seat[1]), seat[2], stack))
            self._longest_first = tuple(sorted(self._stacks, key=len, reverse=True))
            return True
        if table := lines.TABLE.match(line):
            self.hand.fields |= {"table": table[1]} | ({"seat_count": int(table[2])} if table[2] else {})
            self.hand.fields |= {"play_money": True} if "(Play Money)" in line[table.end() :] else {}
        if button := lines.BUTTON.search(line, table.end() if table else 0):
            self.hand.button = int(button[1])
        return bool(table or button)

    def _read_street(self, marker: re.Match[str], cards: tuple[str, ...], is_garbled: bool) -> None:
        self._has_begun, boards = True, self.hand.boards
        run = RUNS.index(marker[1].upper()) if marker[1] else max(int(marker[3] or 1) - 1, 0)
        street = lines.STREETS.get(marker[2].upper(), 0)
        self._is_showdown |= marker[2].upper().startswith("SHOW")
        is_exposed = self.hand.game["courchevel"] and street <= 1 and len({*cards}) == 1
        if not street or is_exposed:
            if is_exposed and not boards:
                boards.append(cards[:1])
            return
        if run > len(boards):
            raise ValueError("an earlier board is missing")
        if is_new := run == len(boards):
            boards.append(boards[0][: street + 1 if street > 1 else self.hand.game["courchevel"]] if run else ())
        before = boards[run]
        board = cards if len(cards) == street + 2 else before + cards
        if is_garbled or not len({*board}) == len(board) == street + 2:
            board = self._from_summary(cards, run, street)
        if len(board) != street + 2 or (not is_new and board[: len(before)] != before):
            raise ValueError("these cards do not continue the board")
        boards[run] = board
        if not run and street > self._street:
            self._street = street
            self._bets.clear()

    def _from_summary(self, legible: tuple[str, ...], run: int, street: int) -> tuple[str, ...]:
        """PokerStars sometimes garbles a street's line. What can be read of it must agree with the summary's board."""
        titles = (f"{RUNS[run]} Board [", *["Board ["] * (not run)) if run < len(RUNS) else ()
        board = next((cards_in(line) for line in reversed(self._body) if line.startswith(titles)), ())[: street + 2]
        self.hand.notes.append(f"The line of the {STREETS[street]} is garbled, so its cards are the summary's.")
        return board if {*legible} <= {*board} else ()

    def _read_deal(self, text: str) -> None:
        for name in self._longest_first:
            if text == name or text.startswith(f"{name} ["):
                if cards := cards_in(text[len(name) :]):
                    self.dealt_face_up.add(name)
                    self.hand.holes.setdefault(name, set()).update(cards)
                return

    def _read_player(self, name: str, text: str, source: Source) -> bool:
        if text.startswith(": ") and self._read_action(name, text[2:], source):
            return True
        if award := lines.COLLECTED.match(text):
            self.ledger.collected[name] += number(award[1])
            self.ledger.by_pot[award[2]] += number(award[1])
        elif cash := lines.CASHED_OUT.match(text):
            self.ledger.cashed_out[name] += number(cash[1])
            self.ledger.cash_out_fees[name] += number(cash[2] or "0")
        else:
            return False
        return True

    def _read_action(self, name: str, text: str, source: Source) -> bool:
        if text in ("folds", "checks"):  # half of all actions, which need no closer look
            self._pass(name, text[:-1], source)
            return True
        if passes := lines.PASS.fullmatch(text):
            self._pass(name, passes[1], source)
        elif bet := lines.BET.fullmatch(text):
            self._bet(name, bet, source)
        elif post := lines.POSTED.fullmatch(text):
            self._post(name, post[1].lower(), number(post[2]))
        elif text.startswith("mucks"):
            self.hand.mucked.add(name)
        elif paid := lines.INSURANCE.fullmatch(text):
            self.ledger.insured[name] += number(paid[3]) * (-1 if paid[1].lower().startswith("pay") else 1)
            self.ledger.has_insurance |= bool(paid[2])
            self.ledger.payments[name] += 1
        elif text.startswith("Chooses to EV Cashout"):
            self.ledger.sales[name] += 1
        elif back := lines.RETURN.fullmatch(text):
            self._give_back(name, number(back[1]), source)
        elif not text.startswith("shows ["):
            return False
        if text.startswith(("shows", "folds", "mucks")) and (cards := cards_in(text.partition("(")[0])):
            self.hand.holes.setdefault(name, set()).update(cards)
        if text.endswith("reached the cap"):
            self.capped = name
        return True

    def _post(self, name: str, words: str, chips: Decimal) -> None:
        is_in_time = words in lines.AUTOMATIC_BLINDS and all(move.name != name for move in self.hand.moves)
        if self.hand.moves and (self._street or not is_in_time):
            raise ValueError(f"{shown(name)} posts after the betting has begun")
        posts = self.hand.posts
        if words == lines.BOTH_BLINDS:
            bigs = [post.amount for post in posts if post.kind == BIG_BLIND]
            big = max([*bigs, self.hand.blinds[self.hand.game["betting"] != "fixed-limit"]])
            dead = chips - big if chips > big else min(chips, self.hand.blinds[0])
            self._post(name, "dead blind", dead)
            words, chips = "big blind", chips - dead
        kind = lines.POSTS[words]
        is_big = kind == BIG_BLIND or words in lines.AUTOMATIC_BLINDS
        if is_big and self._bets[name] and (bigs := [post.amount for post in posts if post.kind == BIG_BLIND]):
            kind, chips = POST, chips - self._bets[name] * (chips == bigs[0])  # it tops up a small blind
        is_late = kind == SMALL_BLIND and any(post.kind == SMALL_BLIND for post in posts)
        if kind == SMALL_BLIND and not is_late and any(post.kind == BIG_BLIND for post in posts):
            is_late = not self._sits_before(name, next(post.name for post in posts if post.kind == BIG_BLIND))
        posts.append(Post(name, DEAD if is_late else kind, chips))
        self._paid.post(*posts[-1])

    def _sits_before(self, name: str, other: str) -> bool:
        """Whether `name` comes before `other` from the button's left, as the small blind does."""
        order = [seat.name for seat in sorted(self.hand.seats, key=lambda seat: seat.number <= self.hand.button)]
        return len(order) == 2 or order.index(name) < order.index(other)

    def _bet(self, name: str, bet: re.Match[str], source: Source) -> None:
        added = number(bet[4]) - self._bets[name] * bool(bet[3])
        if bet[1] == "calls" and not self._street:
            self._revive_post(name, added)
        total = self._bets[name] + added
        if bet[1] == "calls" or (bet[1] == "ALLIN" and total <= max(self._bets.values())):
            self._add_move(SiteMove(source, self._street, name, "call", added))
        else:
            self._add_move(SiteMove(source, self._street, name, "raise", total))
        self._paid.bet(name, added)

    def _revive_post(self, name: str, called: Decimal) -> None:
        """A small blind out of turn is dead at PokerStars. Elsewhere the price of a call may show that it is live."""
        dead = Post(name, DEAD, self._paid.dead[name])
        completes = not self._bets[name] and called + dead.amount == max(self._bets.values())
        if completes and dead in self.hand.posts and self._paid.of(name) + called < self._stacks[name]:
            self.hand.posts[self.hand.posts.index(dead)] = dead._replace(kind=BIG_BLIND)
            self._paid.bet(name, self._paid.dead.pop(name))

    def _pass(self, name: str, kind: str, source: Source) -> None:
        if kind == "fold" and name in self._folded:
            return  # GGPoker repeats a fold for a player who leaves
        if kind == "fold" and (self._is_showdown or self._paid.of(name) == self._stacks[name]):
            self.hand.mucked.add(name)  # an absent player is folded even when all-in
        elif kind == "fold" or not self._is_idle(name):
            self._add_move(SiteMove(source, self._street, name, kind))
        if kind == "fold":
            self._folded.add(name)

    def _is_idle(self, name: str) -> bool:
        """Some apps go on writing checks when no bet is possible."""
        put_in, stacks = self._paid.of, self._stacks
        if name in self._folded or put_in(name) >= stacks[name]:
            return True
        others = (each for each in stacks if each != name and each not in self._folded)
        return (
            self._street > 0
            and not any(0 < put_in(each) < stacks[each] for each in others)
            and not sum(self._bets.values())
        )

    def _add_move(self, move: SiteMove) -> None:
        self._has_begun = True
        self.is_double_board |= len(self.hand.boards) > 1 and move.kind != "fold"
        self.hand.moves.append(move)

    def _give_back(self, name: str, chips: Decimal, source: Source) -> None:
        self.ledger.returned[name] += chips
        self.ledger.return_line = source
