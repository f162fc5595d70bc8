"""A home-game site with loose rules, which writes Open Hand History. It bets and pays without the engine."""

from collections import Counter

from omaha_env import evaluate
from omaha_env.cards import CARD_NAMES

STREETS = {"Preflop": 0, "Flop": 3, "Turn": 4, "River": 5}


class HomeGame:
    """One random hand. `net` has its result in cents by name, and `document` its history."""

    def __init__(self, rng):
        self.rng, self.hi_lo, self.seats = rng, rng.random() < 0.5, range(rng.randint(2, 8))
        self.small, self.big = rng.choice([(10, 20), (10, 25), (50, 100), (25, 25)])
        self.starting = [rng.randint(1, rng.choice([6, 20, 150]) * self.big) for _ in self.seats]
        self.stacks, self.live, self.bets = [*self.starting], [*self.seats], Counter()
        self.invested, self.dead = Counter(), 0
        self.deck = rng.sample(CARD_NAMES, 52)
        self.holes = [self.draw(4) for _ in self.seats]
        self.rounds, self.boards = [], [[]]
        self.play()
        won = self.pay()
        self.net = {f"p{seat}": self.stacks[seat] + won[seat] - self.starting[seat] for seat in self.seats}
        self.document = self.history(won)

    def draw(self, count):
        return [self.deck.pop() for _ in range(count)]

    def begin(self, street, board=None):
        cards = [] if board is None else self.draw(STREETS[street] - len(board))
        self.rounds.append({"id": len(self.rounds), "street": street, "cards": cards, "actions": []})
        self.bets.clear()
        if cards:
            board += cards

    def tell(self, seat, action, chips=0, **more):
        actions, chips = self.rounds[-1]["actions"], min(chips, self.stacks[seat])
        self.stacks[seat] -= chips
        if action == "Post Dead":
            self.dead += chips
        else:
            self.bets[seat] += chips
            self.invested[seat] += chips
        more |= {"amount": chips / 100, "is_allin": not self.stacks[seat]}
        actions.append({"action_number": len(actions), "player_id": seat, "action": action, **more})

    def post_blinds(self):
        """Seat 0 is left of the button. Returns who is last before the flop, and who is first after it."""
        rng, count = self.rng, len(self.seats)
        small = 1 if count == 2 else rng.choice([0] * 8 + [1, 1, rng.randrange(count)])
        big = last = (small + 1 + (count > 2 and rng.random() < 0.05)) % count
        if count > 2 and rng.random() < 0.1:
            big = last = small
        else:
            self.tell(small, "Post SB", self.small)
        self.tell(big, "Post BB", self.big)
        for seat in self.seats:
            if rng.random() < (0.7 if seat < small else 0.12) and self.stacks[seat] > self.big + self.small:
                if rng.random() < 0.7:
                    self.tell(seat, "Post Dead", self.small)
                self.tell(seat, "Post Extra Blind", self.big - self.bets[seat])
        if count > 2 and self.stacks[(big + 1) % count] > self.big and rng.random() < 0.3:
            last = (big + 1) % count
            self.tell(last, "Straddle", 2 * self.big - self.bets[last])
        return last, rng.choice([0, small]) if count > 2 else 0

    def play(self):
        self.begin("Preflop")
        last, first = self.post_blinds()
        self.bet_round(last + 1, self.big * (self.rng.random() < 0.7))
        streets = [*STREETS][1:]
        while streets and sum(self.stacks[seat] > 0 for seat in self.live) > 1:
            self.begin(streets.pop(0), self.boards[0])
            self.bet_round(first)
        if len(self.live) > 1:
            self.boards += [[*self.boards[0]]] * (bool(streets) and self.rng.random() < 0.5)
            for board in self.boards:
                for street in streets:
                    self.begin(street, board)
            self.begin("Showdown")
            for seat in self.live:
                self.tell(seat, "Shows Cards", cards=self.holes[seat])

    def bet_round(self, seat, least_call=0):
        """The least raise is the last one, however short, and any raise reopens the betting."""
        rng, step, waiting = self.rng, self.big, {*self.live}
        while waiting and len(self.live) > 1:
            seat %= len(self.seats)
            price, own = max(self.bets.values(), default=0), self.bets[seat]
            others = [other for other in self.live if other != seat]
            price = max(price, least_call * any(self.stacks[other] for other in others))
            has_turn = seat in waiting and self.stacks[seat]
            waiting.discard(seat)
            if has_turn and (own < price or any(self.stacks[other] for other in others)):
                cover = max(self.bets[other] + self.stacks[other] for other in others)
                all_in, roll = own + self.stacks[seat], rng.random()
                most = min(max(2 * price - own + self.dead + self.invested.total(), price + step), all_in)
                least = min(price + step, max(cover, price), all_in)
                if roll < 0.35 and all_in > price and (cover > price or own < price):
                    total = rng.choice([least, least, most, rng.randint(least, most)])
                    self.tell(seat, "Raise" if price else "Bet", total - own)
                    if total > price:
                        step, waiting = total - price, {*others}
                elif roll > 0.75 and own < price:
                    self.tell(seat, "Fold")
                    self.live.remove(seat)
                else:
                    self.tell(seat, "Call" if own < price else "Check", price - own)
            seat += 1

    def pay(self):
        (bettor, most), (_, called) = Counter({seat: self.invested[seat] for seat in self.seats}).most_common(2)
        self.invested[bettor] = called
        self.stacks[bettor] += most - called
        won, floor, dead = Counter(), 0, self.dead
        for level in sorted({self.invested[seat] for seat in self.live}):
            pot = dead + sum(max(min(chips, level) - floor, 0) for chips in self.invested.values())
            eligible = [seat for seat in self.live if self.invested[seat] >= level]
            for board, part in self.split(pot, self.boards):
                for winners, half in self.split(part, self.winners(eligible, board)):
                    won.update(dict(self.split(half, winners)))
            floor, dead = level, 0
        return won

    def split(self, chips, takers):
        share, odd = divmod(chips, len(takers))
        return [(taker, share + (turn < odd)) for turn, taker in enumerate(self.rng.sample(takers, len(takers)))]

    def winners(self, seats, board):
        if len(seats) == 1:
            return [seats]
        values = {seat: evaluate(self.holes[seat], board) for seat in seats}
        best = max(value.high for value in values.values())
        low = min((value.low for value in values.values() if value.low and self.hi_lo), default=None)
        lows = [[seat for seat in seats if values[seat].low == low]] if low else []
        return [[seat for seat in seats if values[seat].high == best], *lows]

    def history(self, won):
        wins = [{"player_id": seat, "win_amount": chips / 100} for seat, chips in won.items()]
        players = [
            {"id": seat, "seat": seat + 1, "name": f"p{seat}", "starting_stack": chips / 100}
            for seat, chips in enumerate(self.starting)
        ]
        hand = {
            "site_name": "Home",
            "game_type": "OmahaHiLo" if self.hi_lo else "Omaha",
            "bet_limit": {"bet_type": "PL"},
            "currency": "USD",
            "dealer_seat": len(self.seats),
            "small_blind_amount": self.small / 100,
            "big_blind_amount": self.big / 100,
            "players": players,
            "rounds": self.rounds,
            "pots": [{"number": 0, "amount": sum(win["win_amount"] for win in wins), "rake": 0, "player_wins": wins}],
        }
        return {"ohh": hand}
