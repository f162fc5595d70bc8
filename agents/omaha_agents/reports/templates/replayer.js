// Steps through hands on the table of felt.js.
(() => {
  const within = (value, count) => Math.max(0, Math.min(value, count - 1));

  class Replayer {
    constructor(root) {
      const { short, names, tables } = JSON.parse(root.querySelector("script").textContent);
      this.root = root;
      this.hands = tables.map((table, index) => ({ ...table, names: names[index] }));
      this.short = short;
      this.choices = [...root.querySelector(".choices").children];
      [this.table, this.log, this.slider] = [".table", ".log ol", ".step"].map((part) => root.querySelector(part));
      this.choices.forEach((button, index) => button.addEventListener("click", () => this.turnTo(index)));
      for (const [name, stride] of Object.entries({ first: -Infinity, back: -1, next: 1, last: Infinity })) {
        root.querySelector(`.${name}`).addEventListener("click", () => this.show(this.step + stride));
      }
      this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber));
      addEventListener("resize", () => this.fit());
      this.choose(0);
    }

    turnTo(index) {
      this.choose(index);
      if (this.root.querySelector(".remark")) this.root.querySelector(".stage").scrollIntoView({ block: "nearest" });
    }

    choose(index) {
      this.chosen = within(index, this.hands.length);
      this.hand = this.hands[this.chosen];
      this.felt = new Felt(this.hand, this.short);
      this.choices.forEach((button, each) => button.setAttribute("aria-pressed", each === this.chosen));
      this.root.querySelectorAll(".remark").forEach((remark, each) => (remark.hidden = each !== this.chosen));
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
      const heights = [fullest, snapshots.at(-1)].map((snapshot) => (this.felt.draw(this.table, snapshot), this.table.offsetHeight));
      this.table.style.minHeight = `${Math.max(...heights)}px`;
      this.show(this.step);
    }

    show(step, { scrollsLog = true } = {}) {
      const { log, hand } = this;
      this.slider.value = this.step = within(step, hand.snapshots.length);
      const isAtDecision = this.step === hand.opening && hand.deciding !== null;
      this.felt.draw(this.table, hand.snapshots[this.step], isAtDecision ? hand.deciding : undefined);
      log.querySelector("[aria-current]")?.removeAttribute("aria-current");
      const entry = log.children[this.step];
      entry.setAttribute("aria-current", "step");
      // Not scrollIntoView, which would move the page too.
      if (scrollsLog) log.scrollTop = entry.offsetTop - Math.max(0, 0.7 * (log.clientHeight - entry.offsetHeight));
      for (const button of this.root.querySelectorAll(".first, .back")) setDisabled(button, this.step === 0);
      for (const button of this.root.querySelectorAll(".next, .last")) setDisabled(button, this.step === hand.snapshots.length - 1);
    }

    logEntry(snapshot, step) {
      const entry = this.felt.logEntry(snapshot, step);
      entry.addEventListener("click", () => this.show(step, { scrollsLog: false }));
      return entry;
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
