// The running score, and the past hands.
import { $, askUntilAnswered, handCards, number, signed } from "./common.js";

const past = [];
let loading = Promise.resolve();

export function showScore({ table, finished }, felt) {
  const { hands, won, due } = table.score;
  const blinds = (chips, unit) => signed(chips / table.big_blind, unit);
  $("#played").textContent = `after ${number(hands)} hand${hands === 1 ? "" : "s"} at this table`;
  $("#won").replaceChildren(blinds(won[0], " bb"));
  $("#due").replaceChildren(blinds(due[0], " bb"));
  const row = (head, tag, ...cells) => element("tr", "", element("th", "text", head), ...cells.map((each) => element(tag, "", each)));
  $("#standings").replaceChildren(
    element("thead", "", row("", "th", "Won, bb", "Without luck")),
    element("tbody", "", ...won.map((chips, seat) => row(felt.name(seat), "td", blinds(chips), blinds(due[seat])))),
  );
  loading = loading.then(async () => {
    if (past.length < finished) addHands(await askUntilAnswered(`/api/hands?after=${past.length}`), finished);
    drawCurves(past.slice(finished - hands, finished));
  });
}

function addHands(hands, finished) {
  for (const hand of hands.filter((each) => each.number <= finished)) {
    const parts = [handCards(hand.hole), element("span", "", `#${number(hand.number)}`), handCards(hand.board), signed(hand.won, " bb")];
    $("#past").prepend(Object.assign(element("a", "", ...parts), { href: `/hands/${hand.number}` }));
    past.push(hand);
  }
  $("#download").hidden = false;
}

function drawCurves(hands) {
  const curves = ["won", "due"].map((name) => {
    let total = 0;
    return [name, [0, ...hands.map((hand) => (total += hand[name]))]];
  });
  const totals = curves.flatMap(([, each]) => each);
  const [low, high] = [Math.min(-1, ...totals), Math.max(1, ...totals)];
  const y = (total) => (100 * (high - total)) / (high - low);
  $("#curve .zero").setAttribute("d", `M0 ${y(0)}H100`);
  for (const [name, each] of curves) {
    $(`#curve .${name}`).setAttribute("points", each.map((total, place) => `${(100 * place) / (hands.length || 1)},${y(total)}`).join(" "));
  }
}
