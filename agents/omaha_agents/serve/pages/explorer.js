// The explorer. The page's address says all that it shows, and every click is a change of that address.
import { $, Refusal, askUntilAnswered, fillSelect, ownChoice, percent, readChoice, request, shortName, showChoice } from "./common.js";
import { byPrice, coloured, showRanges, tag } from "./ranges.js";

const FIELDS = ["game", "players", "stacks", "board", "line", "agent", "other", "only", "hand"];
const PATIENCE = 400; // before the progress shows, in ms
let here, position;
let work = new AbortController();

function href(changes) {
  const fields = { ...here, ...changes };
  return `/explorer?${new URLSearchParams(FIELDS.filter((name) => fields[name]).map((name) => [name, fields[name]]))}`;
}

const link = (changes, ...children) => Object.assign(element("a", "", ...children), { href: href(changes) });
const after = (move) => ({ line: here.line ? `${here.line}-${move}` : move });

// With no `address` it shows the page's own. One that is refused changes nothing.
async function go(address) {
  const query = new URL(address ?? location, location).searchParams;
  const wanted = Object.fromEntries(FIELDS.map((name) => [name, query.get(name) ?? ""]));
  work.abort();
  const { signal } = (work = new AbortController());
  try {
    position = await askUntilAnswered("/api/position", { ...wanted, players: wanted.players || null }, signal);
    $("#problem").hidden = true;
  } catch (error) {
    if (signal.aborted) return;
    $("#problem span").textContent = error.message;
    $("#problem").hidden = false;
    $("#position").hidden = $("#range").hidden = !here;
    if (here && document.body.classList.contains("is-stale")) await study(signal);
    return;
  }
  const agents = position.offer.without_memory;
  const agent = agents.includes(wanted.agent) ? wanted.agent : agents[0];
  here = { ...wanted, ...position.address, game: position.offer.game, agent, other: agents.includes(wanted.other) ? wanted.other : "" };
  position.absent = address ? [] : [wanted.agent, wanted.other].filter((name) => name && !agents.includes(name));
  history[address ? "pushState" : "replaceState"](null, "", href());
  showPosition();
  await study(signal);
}

async function study(signal) {
  const names = position.actor === null ? [] : [here.agent, here.other].filter(Boolean);
  const done = names.map(() => 0);
  document.body.classList.add("is-stale");
  const report = (place) => (share) => {
    done[place] = share;
    $("#working progress").value = done.reduce((sum, each) => sum + each) / done.length;
  };
  $("#working progress").removeAttribute("value");
  const outcomes = names.map(() => ({}));
  const show = () => {
    const views = outcomes.flatMap(({ answer }, place) => (answer ? { ...answer, name: shortName(position.offer.short, names[place]) } : []));
    const absent = position.absent.map((name) => `${name} is not on offer for this table, or has memory.`);
    showFindings(views, [...new Set([...absent, ...outcomes.flatMap(({ error }) => error ?? [])])]);
  };
  // A slow agent does not hold up the one beside it.
  const timer = setTimeout(() => {
    $("#working").hidden = false;
    if (outcomes.some(({ answer }) => answer)) show();
  }, PATIENCE);
  const finish = () => {
    clearTimeout(timer);
    $("#working").hidden = true;
  };
  signal.addEventListener("abort", finish);
  $("#leave").onclick = () => {
    work.abort();
    outcomes.push({ error: "Stopped." });
    show();
    $("#turn").focus({ preventScroll: true });
  };
  await Promise.all(
    names.map(async (agent, place) => {
      outcomes[place] = await explore(agent, signal, report(place));
      if (!signal.aborted && !$("#working").hidden) show();
    }),
  );
  if (signal.aborted) return;
  finish();
  show();
}

// The answer comes as lines of JSON, after others that tell of the progress.
async function explore(agent, signal, report) {
  try {
    const response = await request("/api/explore", { ...here, agent }, signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      const lines = (rest + chunk.value).split("\n");
      rest = lines.pop();
      for (const message of lines.map((line) => JSON.parse(line))) {
        if (!("progress" in message)) return message;
        report(message.progress);
      }
    }
  } catch (error) {
    if (error instanceof Refusal) return { error: error.message };
  }
  return { error: "The server did not answer." };
}

function showFindings(views, errors) {
  const told = (part, className) => [...new Set(views.flatMap((view) => view[part]))].map((text) => element("p", className, text));
  const failures = errors.map((error) => element("p", "problem", `${error} `, link({}, "Try again")));
  $("#notes").replaceChildren(...failures, ...told("mistakes", "problem"), ...told("notes", "close-call"));
  if (views.length) showRanges(views, position, (hand) => href({ hand }));
  else for (const part of ["#sortings", "#legend", "#equities", "#basis"]) $(part).replaceChildren();
  showMoves(views);
  document.body.classList.remove("is-stale");
}

function showMoves(views) {
  const own = views.flatMap((view) => view.moves);
  const offered = own.some(({ size }) => size !== null) ? own : [...own, ...position.moves];
  const focused = $("#moves :focus")?.href;
  const links = [...new Map(offered.map((move) => [move.move, move])).values()].sort(byPrice).map((move) => {
    const shares = views.map(({ moves, mix }) => mix[moves.findIndex((each) => each.move === move.move)] ?? 0);
    const figures = shares.map((share, place) => element("span", "share", tag(views, place), percent(share, 1)));
    const size = move.all_in ? "all-in" : move.size !== null && `${Math.round(100 * move.size)}% pot`;
    const node = coloured(link(after(move.move), move.text, element("small", "", size), ...figures), move);
    node.classList.toggle("unused", views.length > 0 && shares.every((share) => share < 0.005));
    return node;
  });
  $("#moves").replaceChildren(...links);
  links.find((each) => each.href === focused)?.focus({ preventScroll: true });
}

function showPosition() {
  const { offer, hand, actor } = position;
  const [form, hadFocus] = [$("#choice"), document.activeElement.closest("#moves, #line, #felt, #sortings, #notes")];
  const label = (name) => shortName(offer.short, name) || "nobody";
  showChoice(form, offer);
  fillSelect(form.elements.agent, offer.without_memory, here.agent, label);
  fillSelect(form.elements.other, ["", ...offer.without_memory], here.other, label);
  for (const each of document.querySelectorAll("[data-field]")) each.elements[0].value = here[each.dataset.field] ?? "";
  new Felt(hand, {}).draw($("#felt"), hand.snapshots[0], actor);
  $("#felt .board").replaceChildren(...position.choices.map(boardButton));
  $("#turn").textContent = actor === null ? "The betting is over" : `${hand.names[actor]} to act`;
  $("#range").hidden = actor === null;
  $("#position").hidden = false;
  showLine();
  showMoves([]);
  if (hadFocus) $("#turn").focus({ preventScroll: true });
}

// A move in the line leads back to the decision at which it was made.
function showLine() {
  const { given, line } = position;
  const items = [...given, ...line, { street: position.street }].flatMap((move, place, all) => {
    const street = move.street !== all[place - 1]?.street && element("li", "street", move.street);
    if (!move.text) return [street];
    const [words, made] = [[element("small", "", move.position), ` ${move.text}`], place - given.length];
    const back = { line: line.slice(0, made).map((each) => each.move).join("-") };
    return [street, element("li", "", made < 0 ? element("span", "given", ...words) : link(back, ...words))];
  });
  $("#line").replaceChildren(...items.filter(Boolean));
}

function boardButton(choices, place) {
  const name = position.board[place];
  const isOpen = choices.length > 1 && place <= position.board.length;
  const button = element("button", name && place >= position.face_up ? "to-come" : "", name ? card(name) : element("span", "slot", isOpen && "+"));
  setDisabled(button, !isOpen);
  return Object.assign(button, { ariaLabel: `Board card ${place + 1}: ${name ?? "not chosen"}`, onclick: () => isOpen && pickCard(place) });
}

function pickCard(place) {
  const deck = [..."shdc"].flatMap((suit) => [..."AKQJT98765432"].map((rank) => rank + suit));
  const buttons = deck.map((name) => {
    const isFree = position.choices[place].includes(name) && !position.board.includes(name);
    const button = Object.assign(element("button", "", card(name)), { ariaLabel: name });
    setDisabled(button, !isFree);
    button.onclick = () => {
      if (!isFree) return;
      $("#picker").close();
      go(href({ board: position.board.toSpliced(place, 1, name).join("") }));
    };
    return button;
  });
  $("#deck").replaceChildren(...buttons);
  $("#picker").showModal();
}

$("main").addEventListener("click", (event) => {
  const target = event.target.closest("a");
  if (!target || event.button || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (event.detail <= 1) go(target.href); // the second click of two would land on the next decision
});
$("#choice").addEventListener("submit", (event) => event.preventDefault());
$("#choice").addEventListener("change", ({ target, currentTarget }) => {
  if (["agent", "other"].includes(target.name)) return go(href({ [target.name]: target.value }));
  const agent = ownChoice(here?.agent, position?.offer.without_memory[0]);
  go(href({ ...readChoice(currentTarget, target), agent, line: "", ...(target.name === "game" && { board: "", hand: "", only: "" }) }));
});
for (const form of document.querySelectorAll("[data-field]")) {
  const [field, input] = [form.dataset.field, form.elements[0]];
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (field === "move" && input.value.trim()) go(href({ line: `${here.line} ${input.value}` }));
  });
  input.addEventListener("change", () => field === "move" || go(href({ [field]: input.value.trim() })));
}
$("#picker .ending button").addEventListener("click", () => $("#picker").close());
addEventListener("popstate", () => go());
go();
