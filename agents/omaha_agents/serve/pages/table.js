// The table. The server holds the hand; this shows its steps at a person's pace, and asks for each next one.
import { nudge, offerMoves, showHint, typedRaise } from "./betting.js";
import { $, Refusal, ask, askUntilAnswered, handCards, say, signed, sleep } from "./common.js";
import { showScore } from "./score.js";
import { setUp } from "./setup.js";

const PAUSES = { fold: 650, board: 900, show: 900, award: 1200, result: 900, return: 500, move: 950 }; // before each, in ms
const QUIET = ["start", "ante", "small blind", "big blind", "big-blind ante", "straddle", "post", "dead post"];
const SETTLING = 350; // so long after a click, the buttons that took its button's place ignore the pointer

const dealtAt = new Map(); // by card, so that a redraw deals none again
let state, felt, deal;
let shown = -1; // the step on the table
let [drawnAt, clickedAt] = [0, -Infinity];
let isBusy = false; // a change of the player's is on its way
let isSkipping = false;

function pauseBefore(snapshot) {
  if (isSkipping || QUIET.includes(snapshot.kind) || (snapshot.lines[0][0] === 0 && state.table.hand.moves.includes(shown + 1))) return 0;
  return (PAUSES[snapshot.kind] ?? PAUSES.move) * $("#pace").value * (snapshot.out.includes(0) ? 0.6 : 1);
}

function draw(step, acting) {
  const { snapshots } = state.table.hand;
  felt.draw($("#felt"), snapshots[step], acting);
  for (const each of $("#felt").querySelectorAll("[data-card]")) {
    if (!dealtAt.has(each.dataset.card)) dealtAt.set(each.dataset.card, performance.now());
    each.classList.toggle("fresh", performance.now() < dealtAt.get(each.dataset.card) + 50);
  }
  $("#log").replaceChildren(...snapshots.slice(0, step + 1).map((each, place) => felt.logEntry(each, place)));
  requestAnimationFrame(() => ($("#log").scrollTop = $("#log").scrollHeight)); // once the controls have their height
  const awards = snapshots.slice(0, step + 1).filter(({ kind }) => kind === "award");
  $("#result").hidden = !awards.length;
  $("#result").replaceChildren(
    ...awards.map(({ lines: [[seat, text, cards]] }) => element("p", "", element("span", "", element("b", "", felt.name(seat)), ` ${text}`), handCards(cards))),
  );
  if (step !== shown) [shown, drawnAt] = [step, performance.now()];
}

// `isLive` once the table has caught up with the server.
function showControls(isLive) {
  const { table } = state;
  const [isOver, snapshot, hadFocus] = [table.actor === null, table.hand.snapshots[shown], $("#controls").contains(document.activeElement)];
  const isStuck = isLive && Boolean(table.fault) && !isOver;
  offerMoves(isLive ? table.moves : [], table);
  say($("#fault"), isLive && table.fault);
  say($("#refusal"));
  $("#advice").hidden = true;
  $("#retry").hidden = !isStuck;
  $("#next").hidden = !(isOver || isStuck || snapshot?.out.includes(0));
  $("#next span").textContent = isStuck ? "Call off the hand" : isLive && isOver ? "Next hand" : "Skip ahead";
  const net = isLive && isOver && snapshot.stacks[0] - table.hand.snapshots[0].stacks[0];
  const waiting = isLive && table.actor && !isStuck ? [element("div", "waiting", felt.name(table.actor), " is thinking…")] : [];
  $("#status").replaceChildren(...(net === false ? waiting : ["This hand: ", signed(net), " chips"]));
  if (hadFocus && document.activeElement.matches("body, [hidden], [hidden] *")) $("#moves").focus({ preventScroll: true });
}

// It ends early if a newer state comes. After a gap in the versions, it goes straight to the present.
async function follow(next) {
  if (state && next.server !== state.server) return location.reload();
  if (state && next.version <= state.version) return;
  const isNext = next.version === state?.version + 1;
  const { table } = (state = next);
  if (!table) return;
  const { snapshots } = table.hand;
  felt = new Felt(table.hand, table.short);
  $("#game").hidden = false;
  $("#number").textContent = `Hand ${table.number}`;
  $("#title").textContent = table.title;
  if (table.deal !== deal) {
    [deal, shown, isSkipping] = [table.deal, -1, false];
    dealtAt.clear();
  }
  if (!isNext) draw(snapshots.length - 1);
  if (table.actor !== null || !isNext) showScore(state, felt);
  while (shown < snapshots.length - 1) {
    showControls(false);
    const [step, pause] = [shown + 1, pauseBefore(snapshots[shown + 1])];
    while (pause && !isSkipping && performance.now() < drawnAt + pause) await sleep(40);
    if (state !== next) return;
    draw(step);
  }
  draw(shown, table.actor);
  showControls(true);
  showScore(state, felt);
  if (table.actor && !table.fault) change("advance");
}

// Whatever becomes of a request, the server's state is the truth. A change is never sent twice.
async function change(action, details) {
  try {
    follow(await ask(`/api/table/${action}`, { version: state.version, ...details }));
  } catch (error) {
    if (error instanceof Refusal && error.status !== 409) {
      if (action === "sit") throw error;
      return say($("#refusal"), error.message);
    }
    if (!(error instanceof Refusal)) await sleep(1000);
    const now = await askUntilAnswered("/api/table");
    if (action === "advance" && now.version === state.version) change(action);
    follow(now);
  }
}

async function act(action, details) {
  if (isBusy) return;
  isBusy = true;
  await change(action, details).finally(() => (isBusy = false));
}

async function hint() {
  const asked = state;
  say($("#advice"), "Thinking…");
  const answer = await ask("/api/table/hint", { version: asked.version }).catch((error) => error);
  if (state !== asked) return;
  if (answer instanceof Error) say($("#advice"), answer.message);
  else showHint(answer, asked.table);
  $("#advice").scrollIntoView({ block: "nearest" });
}

function next() {
  const { actor, fault, hand } = state.table;
  if (shown === hand.snapshots.length - 1 && (actor === null || fault)) act("deal");
  else isSkipping = true;
}

function retry() {
  state.table.fault = "";
  showControls(true);
  change("advance");
}

const actions = {
  fold: () => act("move", { move: "fold" }),
  call: () => act("move", { move: "call" }),
  raise: () => act("move", { move: typedRaise() }),
  hint,
  next,
  retry,
};
for (const [name, action] of Object.entries(actions)) {
  $(`#${name}`).addEventListener("click", ({ detail, timeStamp }) => {
    if (detail > 1 || (detail && timeStamp < clickedAt + SETTLING)) return;
    if (detail && name !== "hint") clickedAt = timeStamp;
    action();
  });
}

addEventListener("keydown", (event) => {
  const [key, { target }] = [event.key.toLowerCase(), event];
  if (event.altKey || event.ctrlKey || event.metaKey || !state?.table || target.closest("dialog, select")) return;
  const press = (button) => {
    if (!button || button.closest("[hidden]")) return;
    event.preventDefault();
    if (!event.repeat) button.click();
  };
  if (target === $("#amount")) {
    if (key === "enter") press($("#raise"));
    if (key === "escape") $("#moves").focus();
  } else if (key === "a" && !$("#sizing").hidden) {
    event.preventDefault();
    $("#amount").focus();
  } else if (key.startsWith("arrow") && !$("#sizing").hidden) {
    const stride = target !== $("#slider") && { arrowup: 1, arrowdown: -1 }[key];
    if (!stride) return;
    event.preventDefault();
    nudge(stride * state.table.big_blind);
  } else if (key === "enter" && target === $("#slider")) press($("#raise"));
  else press(/^[1-9]$/.test(key) ? $("#sizes").children[key - 1] : document.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}" i]`));
});

const chooseTable = () => setUp(state.table?.seating, (seating) => act("sit", { seating }));
$("#change").addEventListener("click", chooseTable);
$("#pace").value = localStorage.pace ?? 1;
$("#pace").addEventListener("change", ({ target }) => (localStorage.pace = target.value));
document.addEventListener("visibilitychange", async () => document.hidden || follow(await askUntilAnswered("/api/table")));

follow(await askUntilAnswered("/api/table"));
if (!state.table) chooseTable();
