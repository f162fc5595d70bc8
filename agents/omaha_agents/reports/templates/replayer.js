// Draws the snapshots that snapshots.py makes. Text enters the page only as text nodes, never as markup.
(() => {
  const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
  const HEADINGS = ["start", "board", "result"];
  const within = (value, count) => Math.max(0, Math.min(value, count - 1));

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

  // Seats are cells of a grid, so none can cover another. Each is [row, column], clockwise from the bottom.
  function widePlaces(seats) {
    const sides = seats > 3 ? 1 : 0;
    const row = (number, count) => Array.from({ length: count }, (_, place) => [number, 13 - 3 * count + 6 * place]);
    const [bottom, top] = [row(3, Math.floor(seats / 2) - sides).reverse(), row(1, Math.ceil(seats / 2) - sides)];
    return { middle: 2, places: sides ? [...bottom, [2, 1], ...top, [2, 19]] : [...bottom, ...top] };
  }

  function narrowPlaces(seats) {
    if (seats === 2) return { middle: 2, places: [[3, 2], [1, 2]] };
    const middle = Math.ceil(Math.ceil(seats / 2) / 2) + 1;
    const rows = Array.from({ length: Math.ceil(seats / 2) }, (_, place) => place + (place + 1 < middle ? 1 : 2));
    const foot = seats % 2 ? [[rows.pop(), 2]] : [];
    return { middle, places: [...foot, ...rows.map((row) => [row, 1]).reverse(), ...rows.map((row) => [row, 3])] };
  }

  function place(node, [wideRow, wideColumn], [narrowRow, narrowColumn]) {
    node.style.cssText = `--row: ${wideRow}; --column: ${wideColumn}; --narrow-row: ${narrowRow}; --narrow-column: ${narrowColumn}`;
    return node;
  }

  class Replayer {
    constructor(root) {
      const { short, names, tables } = JSON.parse(root.querySelector("script").textContent);
      this.root = root;
      this.hands = tables.map((table, index) => ({ ...table, names: names[index] }));
      this.short = new Map(Object.entries(short));
      this.choices = [...root.querySelector(".choices").children];
      [this.table, this.log, this.slider] = [".table", ".log ol", ".step"].map((part) => root.querySelector(part));
      this.choices.forEach((button, index) => button.addEventListener("click", () => this.choose(index)));
      for (const [name, stride] of Object.entries({ first: -Infinity, back: -1, next: 1, last: Infinity })) {
        root.querySelector(`.${name}`).addEventListener("click", () => this.show(this.step + stride));
      }
      this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
      addEventListener("resize", () => this.fit());
      this.choose(0);
    }

    choose(index) {
      this.chosen = within(index, this.hands.length);
      this.hand = this.hands[this.chosen];
      this.choices.forEach((button, each) => button.setAttribute("aria-pressed", each === this.chosen));
      this.log.replaceChildren(...this.hand.snapshots.map((snapshot, step) => this.logEntry(snapshot, step)));
      this.slider.max = this.hand.snapshots.length - 1;
      this.step = this.hand.opening;
      this.fit();
    }

    // The table takes the height of its fullest snapshots, so that the buttons below it stay under the pointer.
    fit() {
      const { snapshots } = this.hand;
      const fullness = (snapshot) => snapshot.pots.length + snapshot.bets.some(Boolean) + Boolean(snapshot.rake);
      const fullest = snapshots.reduce((most, snapshot) => (fullness(snapshot) > fullness(most) ? snapshot : most));
      this.table.style.minHeight = "";
      const heights = [fullest, snapshots.at(-1)].map((snapshot) => (this.draw(snapshot), this.table.offsetHeight));
      this.table.style.minHeight = `${Math.max(...heights)}px`;
      this.show(this.step);
    }

    show(step, { scrollsLog = true } = {}) {
      const { log, hand } = this;
      this.slider.value = this.step = within(step, hand.snapshots.length);
      this.draw(hand.snapshots[this.step]);
      log.querySelector("[aria-current]")?.removeAttribute("aria-current");
      const entry = log.children[this.step];
      entry.setAttribute("aria-current", "step");
      // Not scrollIntoView, which would move the page too.
      if (scrollsLog) log.scrollTop = entry.offsetTop - Math.max(0, 0.7 * (log.clientHeight - entry.offsetHeight));
      for (const button of this.root.querySelectorAll(".first, .back")) button.disabled = this.step === 0;
      for (const button of this.root.querySelectorAll(".next, .last")) button.disabled = this.step === hand.snapshots.length - 1;
    }

    draw(snapshot) {
      const seats = [...this.hand.positions.keys()].filter((seat) => this.hand.positions[seat]);
      const [wide, narrow] = [widePlaces(seats.length), narrowPlaces(seats.length)];
      this.table.classList.toggle("roomy", seats.length <= 3);
      this.table.replaceChildren(
        place(this.middle(snapshot), [wide.middle, 7], [narrow.middle, 1]),
        ...seats.map((seat, index) => {
          const node = place(this.seat(snapshot, seat), wide.places[index], narrow.places[index]);
          node.classList.toggle("near", wide.places[index][0] > wide.middle);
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
      const cards = element("div", "cards", ...this.hand.holes[seat].map((each) => card(each, snapshot.playing)));
      const front = element(
        "div",
        "front",
        snapshot.bets[seat] && element("span", "bet", this.amount(snapshot.bets[seat])),
        ...snapshot.halves[seat].map((half) => element("span", `half ${half}`, half)),
        snapshot.notes[seat] && element("span", "note", snapshot.notes[seat]),
      );
      const node = element("div", "seat", cards, plate, front);
      node.classList.toggle("folded", snapshot.out.includes(seat));
      node.classList.toggle("acting", snapshot.lines[0][0] === seat);
      node.classList.toggle("winner", snapshot.winners.includes(seat));
      return node;
    }

    logEntry(snapshot, step) {
      const lines = snapshot.lines.map(([seat, text, cards]) => {
        const player = seat === null ? [] : [this.position(seat), " ", this.name(seat), " "];
        const isHeading = seat === null && HEADINGS.includes(snapshot.kind);
        return element("p", isHeading ? "street" : "", ...player, text, " ", ...cards.map((each) => card(each)));
      });
      const entry = element("li", snapshot.kind === "award" ? "award" : "", ...lines);
      entry.addEventListener("click", () => this.show(step, { scrollsLog: false }));
      return entry;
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

  // How much of an element is on the screen, as a share of what could be.
  function shareInView(node) {
    const { top, bottom, height } = node.getBoundingClientRect();
    return (Math.min(bottom, innerHeight) - Math.max(top, 0)) / Math.min(height, innerHeight);
  }

  const replayers = [...document.querySelectorAll(".replayer")].map((root) => new Replayer(root));
  addEventListener("keydown", (event) => {
    const stride = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!stride || event.altKey || event.ctrlKey || event.metaKey) return;
    const rival = event.target.closest?.("select, .scroll[tabindex]"); // these have their own use for the keys
    if (rival && shareInView(rival) > 0) return;
    const inView = replayers.filter(({ table }) => shareInView(table) >= 0.4);
    const replayer = inView.find(({ root }) => root.contains(event.target)) ?? inView[0];
    if (replayer || event.target.matches?.(".step")) event.preventDefault();
    if (event.shiftKey) replayer?.choose(replayer.chosen + stride);
    else replayer?.show(replayer.step + stride);
  });
})();
