// Draws the snapshots that snapshots.py makes, on a table and in a log. Text enters a page only as text nodes.
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
const HEADINGS = ["start", "board", "result"];

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children.filter(Boolean));
  return node;
}

function card(name, playing = []) {
  if (!name) return element("span", "card unknown");
  const pip = element("i", "", SUITS[name[1]] + "\uFE0E"); // not as an emoji
  const node = element("span", `card suit-${name[1]}`, name[0], pip);
  node.classList.toggle("dimmed", playing.length > 0 && !playing.includes(name));
  node.dataset.card = name;
  return node;
}

// A button that is really disabled drops the keyboard's focus.
function setDisabled(button, isDisabled) {
  button.ariaDisabled = isDisabled;
}

// Seats are cells of a grid, so none can cover another. Each is [row, column], clockwise from the bottom.
// The first seat of a hand that is `seated` is the viewer's, and goes in the middle of the near side.
function widePlaces(seats, seated) {
  const sides = seats > 3 ? 1 : 0;
  const near = !seated || seats > 9 ? Math.floor(seats / 2) - sides : seats > 7 ? 3 : 1;
  const row = (number, count) => Array.from({ length: count }, (_, place) => [number, 13 - 3 * count + 6 * place]);
  const [bottom, top] = [row(3, near).reverse(), row(1, seats - near - 2 * sides)];
  const places = sides ? [...bottom, [2, 1], ...top, [2, 19]] : [...bottom, ...top];
  if (seated && near === 3) places.push(places.shift());
  return { middle: 2, places };
}

function narrowPlaces(seats, seated) {
  const [foot, head] = seats % 2 ? [1, 0] : seated || seats === 2 ? [1, 1] : [0, 0];
  const pairs = (seats - foot - head) / 2;
  const middle = Math.ceil((pairs + foot + head) / 2) + 1;
  const rows = Array.from({ length: pairs + foot + head }, (_, place) => place + (place + 1 < middle ? 1 : 2));
  const [bottom, top] = [foot ? [[rows.pop(), 2]] : [], head ? [[rows.shift(), 2]] : []];
  return { middle, places: [...bottom, ...rows.map((row) => [row, 1]).reverse(), ...top, ...rows.map((row) => [row, 3])] };
}

function place(node, [wideRow, wideColumn], [narrowRow, narrowColumn]) {
  node.style.cssText = `--row: ${wideRow}; --column: ${wideColumn}; --narrow-row: ${narrowRow}; --narrow-column: ${narrowColumn}`;
  return node;
}

// One hand: the `table` of a CaptionedHand, with its `names`. `short` has the short forms of long names.
class Felt {
  constructor(hand, short) {
    this.hand = hand;
    this.short = new Map(Object.entries(short));
  }

  // The `acting` seat is lit: by default the one that has just moved, and with null none.
  draw(table, snapshot, acting = snapshot.lines[0][0]) {
    const seats = [...this.hand.positions.keys()].filter((seat) => this.hand.positions[seat]);
    const [wide, narrow] = [widePlaces, narrowPlaces].map((places) => places(seats.length, this.hand.seated));
    table.classList.toggle("roomy", seats.length <= 3);
    table.replaceChildren(
      place(this.middle(snapshot), [wide.middle, 7], [narrow.middle, 1]),
      ...seats.map((seat, index) => {
        const node = place(this.seat(snapshot, seat), wide.places[index], narrow.places[index]);
        node.classList.toggle("near", wide.places[index][0] > wide.middle);
        node.classList.toggle("acting", seat === acting);
        return node;
      }),
    );
  }

  middle(snapshot) {
    const sum = (amounts) => amounts.reduce((total, each) => total + each, 0);
    const total = sum(snapshot.bets) + sum(snapshot.pots.map(([, chips]) => chips));
    const pots = element(
      "div",
      "pots",
      ...snapshot.pots.map(([title, chips]) => element("span", "pot", `${title}: `, this.amount(chips))),
      snapshot.bets.some(Boolean) && element("span", "total", "Total with bets: ", this.amount(total)),
      snapshot.rake && element("span", "rake", snapshot.rake > 0 ? "Rake: " : "From the house: ", this.amount(Math.abs(snapshot.rake))),
    );
    const boards = snapshot.boards.map((board) => {
      const slots = [0, 1, 2, 3, 4].map((at) => (at < board.length ? card(board[at], snapshot.playing) : element("span", "slot")));
      return element("div", "board cards", ...slots);
    });
    return element("div", "middle", pots, ...boards);
  }

  seat(snapshot, seat) {
    const stack = element("div", "", this.position(seat), " ", element("span", "stack", this.amount(snapshot.stacks[seat])));
    const plate = element("div", "plate", this.name(seat), stack, seat === this.hand.button && element("span", "dealer", "D"));
    const isFaceDown = this.hand.seated && seat > 0 && !snapshot.shown.includes(seat);
    const cards = element("div", "cards", ...this.hand.holes[seat].map((each) => card(!isFaceDown && each, snapshot.playing)));
    const front = element(
      "div",
      "front",
      snapshot.bets[seat] && element("span", "bet", this.amount(snapshot.bets[seat])),
      ...snapshot.halves[seat].map((half) => element("span", `half ${half}`, half)),
      snapshot.notes[seat] && element("span", "note", snapshot.notes[seat]),
    );
    const node = element("div", "seat", cards, plate, front);
    node.classList.toggle("own", Boolean(this.hand.seated) && seat === 0);
    node.classList.toggle("folded", snapshot.out.includes(seat));
    node.classList.toggle("winner", snapshot.winners.includes(seat));
    return node;
  }

  logEntry(snapshot, step) {
    const lines = snapshot.lines.map(([seat, text, cards]) => {
      const player = seat === null ? [] : [this.position(seat), " ", this.name(seat), " "];
      const isHeading = seat === null && HEADINGS.includes(snapshot.kind);
      return element("p", isHeading ? "street" : "", ...player, text, " ", element("span", "held", ...cards.map((each) => card(each))));
    });
    const href = this.hand.links?.[step];
    const link = href && Object.assign(element("a", "explore", "Explore"), { href, title: "Open this decision in the explorer" });
    return element("li", snapshot.kind === "award" ? "award" : "", link, ...lines);
  }

  amount(chips) {
    return element("b", "", (chips / this.hand.unit).toLocaleString("en", { maximumFractionDigits: 2, roundingMode: "halfEven" }));
  }

  name(seat) {
    const whole = this.hand.names[seat];
    return Object.assign(element("bdi", "name", this.short.get(whole) ?? whole), { title: whole });
  }

  position(seat) {
    return element("span", "position", this.hand.positions[seat]);
  }
}
