// What the pages share: asking the server, the form that chooses a table, and how figures are written.
export const $ = (selector) => document.querySelector(selector);
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

// The server has set a cookie, and the token must stay out of bookmarks.
const here = new URL(location);
here.searchParams.delete("token");
history.replaceState(null, "", here);

export class Refusal extends Error {
  constructor(message, status) {
    super(message[0].toUpperCase() + message.slice(1));
    this.status = status;
  }
}

export function say(node, text) {
  node.hidden = !text;
  node.textContent = text ?? "";
}

// Without a `body` it is a GET. Any failure but a Refusal is the connection's.
export async function request(path, body, signal) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, { ...post, signal }).catch((error) => {
    if (!signal?.aborted) say($("#connection"), "The server does not answer. Trying again…");
    throw error;
  });
  say($("#connection"), response.status === 403 && (await response.text()));
  if (response.status === 403) throw new Error("no token");
  if (response.ok) return response;
  const { error } = await response.json().catch(() => ({}));
  throw new Refusal(error ?? "the server failed, and its terminal says why", response.status);
}

export const ask = async (...question) => (await request(...question)).json();

// For a question that changes nothing.
export async function askUntilAnswered(path, body, signal) {
  for (;;) {
    try {
      return await ask(path, body, signal);
    } catch (error) {
      if (error instanceof Refusal || signal?.aborted) throw error;
      await sleep(1500);
    }
  }
}

export function fillSelect(select, names, chosen, label = String) {
  select.replaceChildren(...names.map((name) => new Option(label(name), name)));
  select.value = names.includes(chosen) ? chosen : names[0];
}

// An agent that was there only by default gives way to the next table's default, which may be far better.
export const ownChoice = (name, byDefault) => (name === byDefault ? "" : name);

export const shortName = (short, name) => (Object.hasOwn(short, name) ? short[name] : name);

export function showChoice(form, offer) {
  const { game, players, stacks } = form.elements;
  const group = (label, isSpot) => {
    const games = offer.games.filter((each) => each.is_spot === isSpot);
    return Object.assign(element("optgroup", "", ...games.map(({ name, title }) => new Option(`${name}: ${title}`, name))), { label });
  };
  game.replaceChildren(group("Games", false), group("Spots", true));
  game.value = offer.game;
  fillSelect(players, Array.from({ length: offer.most_players - 1 }, (_, place) => place + 2), offer.players);
  stacks.value = offer.stacks;
  players.disabled = stacks.disabled = offer.is_spot;
}

// After a change to the field `changed`. What would no longer fit is left to the server.
export function readChoice(form, changed) {
  const { game, players, stacks } = form.elements;
  const isUneven = /\d\s+\d/.test(stacks.value);
  if (changed === game) return { game: game.value, players: null, stacks: "" };
  return { game: game.value, players: changed === stacks && isUneven ? null : +players.value, stacks: changed === players && isUneven ? "" : stacks.value };
}

export const number = (value, digits = 0) => value.toLocaleString("en", { maximumFractionDigits: digits });
export const handCards = (cards) => element("span", "hand-cards", ...cards.map((each) => card(each)));

export function signed(value, unit = "") {
  const text = value.toLocaleString("en", { maximumFractionDigits: 1, signDisplay: "exceptZero" });
  return element("b", { "+": "up", "-": "down" }[text[0]] ?? "", text + unit);
}

export function sized(node, share) {
  node.style.setProperty("--share", `${100 * share}%`);
  return node;
}

// A share that is not quite 0 or 1 is never rounded to 0% or 100%.
export function percent(share, digits = 0) {
  const step = 10 ** -digits;
  if (share > 1e-9 && 100 * share < step / 2) return `<${step}%`;
  if (share < 1 - 1e-6 && 100 * share >= 100 - step / 2) return `>${100 - step}%`;
  return `${(100 * share).toFixed(digits)}%`;
}
