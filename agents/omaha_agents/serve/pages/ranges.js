// Draws what the explorer found, for one agent or two. A `view` is the server's answer, with the agent's `name`.
import { $, handCards, number, percent, sized } from "./common.js";

export const tag = (views, place) => views.length > 1 && element("span", "tag", "AB"[place]);

// Raises darken with their size.
export function coloured(node, { kind, size }) {
  const depth = Math.min(size, 1) + Math.min(Math.max(size - 1, 0) / 6, 0.25);
  const raise = `hsl(${34 - 38 * depth} ${82 - 20 * depth}% ${52 - 17 * depth}%)`;
  node.style.setProperty("--colour", size === null ? `var(--${kind === "fold" ? "fold" : "passive"})` : raise);
  return node;
}

const inWords = (mix, moves) => moves.flatMap(({ text }, place) => (mix[place] >= 0.0005 ? `${text}: ${percent(mix[place], 1)}`.replaceAll(" ", "\u00a0") : [])).join(", ");

function bar(mix, moves) {
  const parts = moves.map((move, place) => coloured(sized(element("i", "", mix[place] >= 0.01 && element("span", "", Math.round(100 * mix[place]))), mix[place]), move));
  const words = inWords(mix, moves);
  return Object.assign(element("span", "mix", ...parts), { title: words, role: "img", ariaLabel: words });
}

function row(label, share, picture, equity) {
  return element("span", "row", element("span", "label", ...label), element("span", "", share), picture, element("span", "", equity));
}

// A row for each agent, which opens to the figures in words and some of the hands.
function groupRows(label, groups, views, lookUp) {
  const rows = groups.map((group, place) => {
    const head = [element("span", "", !place && label), tag(views, place)];
    if (!group) return row(head, "0%", element("small", "", "not in its range"), "");
    return row(head, percent(group.share, 1), bar(group.mix, views[place].moves), group.equity === null ? "–" : percent(group.equity));
  });
  const details = groups.map((group, place) => {
    const examples = (group?.examples.length > 1 ? group.examples : []).map(({ cards, mix }) => {
      const link = Object.assign(element("a", "", handCards(cards)), { href: lookUp(cards.join("")), title: "Look it up" });
      return row([link], "", bar(mix, views[place].moves), "");
    });
    return group && element("div", "detail", element("p", "", tag(views, place), inWords(group.mix, views[place].moves)), ...examples);
  });
  return element("details", "", element("summary", "", ...rows), ...details);
}

function sorting(title, share, ...rows) {
  const titles = row([element("h3", "", title)], share, element("span", "", "Moves, in %"), "Equity");
  titles.classList.add("titles");
  return element("div", "", titles, ...rows);
}

// The names of both lists, in an order that keeps each one's.
function merged([first, second = []]) {
  const names = [...first];
  second.forEach((name, place) => names.includes(name) || names.splice(names.indexOf(second[place - 1]) + 1, 0, name));
  return names;
}

export function showRanges(views, position, lookUp) {
  const rows = (label, groups) => groupRows(label, groups, views, lookUp);
  const whole = views.map(({ mix, seats }) => ({ share: 1, mix, equity: seats.find(({ seat }) => seat === position.actor).equity?.[0] ?? null, examples: [] }));
  const [filtered, hands] = ["filtered", "hand"].map((part) => views.map((view) => view[part]));
  const tops = [sorting("Range", "Share", rows("all hands", whole), filtered.some(Boolean) && rows(filtered.find(Boolean).name, filtered))];
  if (hands[0]) tops.push(sorting("One hand", "Gets here", Object.assign(rows(handCards(hands[0].examples[0].cards), hands), { open: true })));
  const sortings = merged(views.map((view) => Object.keys(view.sortings))).map((title) => {
    const kinds = views.map((view) => view.sortings[title] ?? []);
    const names = merged(kinds.map((each) => each.map(({ name }) => name)));
    return sorting(title + (filtered.some(Boolean) ? ", filtered" : ""), "Share", ...names.map((name) => rows(name, kinds.map((each) => each.find((group) => group.name === name)))));
  });
  $("#sortings").replaceChildren(...tops, ...sortings);

  const used = new Map(views.flatMap(({ moves, mix }) => moves.filter((_, place) => mix[place] > 0).map((move) => [move.move, move])));
  const names = views.map(({ name }, place) => element("b", "", tag(views, place), element("bdi", "name", name)));
  $("#legend").replaceChildren(...names, ...[...used.values()].sort(byPrice).map((move) => coloured(element("span", "agent", move.text), move)));
  $("#equities").replaceChildren(...views.map((view, place) => equities(view, position, tag(views, place))));
  const bases = views.map(({ name, sample }) => `${name} on ${sample ? `a sample worth ${number(sample)} hands` : "every hand of its range"}`);
  $("#basis").textContent = `Each seat has the range that the agent would have there. This rests on asking ${bases.join(", and ")}. A hand counts under the first kind that fits it. Choose a row for its figures and some of its hands.`;
}

function equities(view, position, mark) {
  const known = view.seats.filter(({ equity }) => equity);
  const rounded = (combos) => combos.toLocaleString("en", { maximumSignificantDigits: 3 });
  const size = (combos) => (view.sample ? `≈${rounded(combos)}` : combos < 100 ? rounded(combos) : number(combos));
  const labels = view.seats.map(({ seat, combos, equity }) => {
    const figure = equity && Object.assign(element("b", "", percent(equity[0], 1)), { title: `± ${percent(equity[1], 1)} standard error` });
    return element("span", `agent colour-${seat}`, element("span", "", `${position.hand.positions[seat]} `, figure, element("small", "", ` ${size(combos)} combos`)));
  });
  const parts = known.map(({ seat, equity }) => sized(element("i", `colour-${seat}`), equity[0]));
  return element("div", "", element("p", "", element("b", "", mark, "Equity"), ...labels), element("span", "mix", ...parts));
}

export const byPrice = (a, b) => (a.kind !== "fold") - (b.kind !== "fold") || (a.size ?? -1) - (b.size ?? -1);
