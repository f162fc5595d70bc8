// The dialog that sets up a table.
import { $, Refusal, askUntilAnswered, fillSelect, number, ownChoice, readChoice, say, shortName, showChoice } from "./common.js";

const [dialog, form, problem] = ["#setup", "#setup form", "#setup .problem"].map($);
const opponents = () => [...$("#opponents").querySelectorAll("select")].map((select) => select.value);
let offer;
let latest = Promise.resolve(true);

async function show(choice, chosen, adviser) {
  try {
    offer = await askUntilAnswered("/api/offer", choice);
    const label = (name) => shortName(offer.short, name);
    showChoice(form, offer);
    fillSelect(form.elements.adviser, offer.agents, offer.agents.includes(adviser) ? adviser : offer.adviser, label);
    const seats = Array.from({ length: offer.players - 1 }, (_, place) => {
      const select = element("select", "");
      fillSelect(select, offer.agents, chosen[place] ?? chosen.at(-1), label);
      return element("label", "", offer.players > 2 ? `Opponent ${place + 1}` : "Opponent", select);
    });
    // A change of stacks comes as the focus moves on, perhaps to one of these.
    const focused = [...$("#opponents").children].indexOf(document.activeElement.parentNode);
    $("#opponents").replaceChildren(...seats);
    seats[focused]?.control.focus();
    $("#blinds").textContent = `A big blind is ${number(offer.big_blind)} chips. For uneven stacks, give one for each seat, yours first.`;
    say(problem);
    return true;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    say(problem, error.message);
    return false;
  }
}

// `sit` gets the new seating, and may throw a Refusal. Without a `current` one there is no table to go back to.
export async function setUp(current, sit) {
  await (latest = show(current ?? {}, current?.opponents ?? [], current?.adviser));
  $("#stay").hidden = !current;
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (!(await latest) || !dialog.open) return;
    try {
      await sit({ ...readChoice(form), opponents: opponents(), adviser: form.elements.adviser.value });
      dialog.close();
      $("#moves").focus({ preventScroll: true }); // or Enter would open the dialog again
    } catch (error) {
      say(problem, error.message);
    }
  };
  if (!dialog.open) dialog.showModal();
}

form.addEventListener("change", ({ target }) => {
  if (!["game", "players", "stacks"].includes(target.name)) return;
  const chosen = opponents().map((name) => ownChoice(name, offer.agents[0]));
  latest = show(readChoice(form, target), chosen, ownChoice(form.elements.adviser.value, offer.adviser));
});
$("#stay").addEventListener("click", () => dialog.close());
