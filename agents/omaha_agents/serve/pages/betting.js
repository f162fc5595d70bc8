// The buttons, slider and field with which the player moves, and the hint above them.
import { $, number, percent, shortName, signed, sized } from "./common.js";

const [slider, amount] = [$("#slider"), $("#amount")];
const SHARES = [[1 / 3, "⅓"], [1 / 2, "½"], [3 / 4, "¾"], [1, "Pot"], [2, "2×"]];
let raises = [];

function sizeName(move, table) {
  if (move.all_in) return "All-in";
  if (move === raises.at(-1)) return table.is_pot_limit ? "Pot" : "Max";
  if (move === raises[0]) return "Min";
  const [, name] = SHARES.reduce((a, b) => (Math.abs(b[0] - move.size) < Math.abs(a[0] - move.size) ? b : a));
  return name === "Pot" && table.is_pot_limit ? "¾" : name;
}

function showAmount() {
  const [text, [{ kind }], most] = [amount.value.trim(), raises, raises.at(-1)];
  const chips = /^\d+$/.test(text) ? Number(text) : null;
  if (chips !== null) slider.value = chips;
  const verb = chips === most.amount && most.all_in ? "All-in" : kind === "bet" ? "Bet" : "Raise to";
  $("#raise span").textContent = `${verb} ${chips === null ? text.slice(0, 8) : number(chips)}`;
  raises.forEach((move, place) => ($("#sizes").children[place].ariaPressed = move.amount === chips));
}

function setAmount(chips) {
  amount.value = Math.max(raises[0].amount, Math.min(chips, raises.at(-1).amount));
  showAmount();
}

export const nudge = (chips) => raises.length && setAmount(slider.valueAsNumber + chips);

// In the move notation. The server says what is wrong with any other text.
export const typedRaise = () => `raise ${amount.value}`;

// With no `moves`, nothing is offered.
export function offerMoves(moves, table) {
  const call = moves.find(({ kind }) => kind === "check" || kind === "call");
  raises = moves.filter(({ size }) => size !== null);
  $("#fold").hidden = !moves.some(({ kind }) => kind === "fold");
  $("#call").hidden = $("#hint").hidden = !call;
  $("#call span").textContent = call ? call.text + (call.all_in ? ", all-in" : "") : "";
  $("#raise").hidden = !raises.length;
  $("#sizing").hidden = raises.length < 2;
  $("#sizes").replaceChildren(
    ...raises.map((move) => Object.assign(element("button", "", sizeName(move, table)), { title: move.text, onclick: () => setAmount(move.amount) })),
  );
  if (!raises.length) return;
  Object.assign(slider, { min: raises[0].amount, max: raises.at(-1).amount });
  setAmount(table.is_pot_limit ? raises.at(-1).amount : (raises.find(({ size }) => size >= 0.7) ?? raises.at(-1)).amount);
}

export function showHint(hint, table) {
  const needs = hint.needs ? `, and a call needs ${percent(hint.needs)}` : "";
  const choices = hint.choices.map(({ text, share, value, error }) => {
    const worth = value !== null && element("small", "", signed(value), error > 0 && ` ± ${number(error, 1)}`);
    return sized(element("li", "", element("span", "", text), element("b", "", percent(share)), worth), share);
  });
  const hasValues = hint.choices.some(({ value }) => value !== null);
  $("#advice").replaceChildren(
    element("p", "", "Your equity is ", element("b", "", percent(hint.equity)), ` against ${hint.rivals}${needs}.`),
    element("ul", "", ...choices),
    element("small", "", `How often ${shortName(table.short, hint.agent)} makes each move${hasValues ? ", and the chips that it wins from here" : ""}. `, hint.notes.join(" ")),
  );
}

slider.addEventListener("input", () => setAmount(slider.valueAsNumber));
amount.addEventListener("input", showAmount);
amount.addEventListener("focus", () => amount.select());
