// A bot in another language. It plays pairs and aces, and in sessions it learns to raise a player who keeps folding.
//
//     omaha match "exec:node examples/bots/pairs.js" tight --hands 2000 --session-hands 100

const readline = require("node:readline");

const answersToRaises = { folds: 0, all: 4 }; // it starts as if it had seen four calls

function decide({ hole, board, street, to_call: toCall, pot, raise_range: raiseRange }) {
  const ranks = hole.map((card) => card[0]);
  const pocketPair = new Set(ranks).size < ranks.length;
  const hits = board.filter((card) => ranks.includes(card[0])).length;
  const strong = street === "preflop" ? pocketPair || ranks.includes("A") : hits >= 2;
  const theyFold = answersToRaises.folds / answersToRaises.all > 0.6;

  if (raiseRange && toCall < pot / 2.5 && (strong || theyFold)) return `raise to ${raiseRange[1]}`;
  if (toCall === 0) return "check";
  return strong || (street === "preflop" ? toCall < pot / 2.5 : hits > 0 && toCall < pot / 3) ? "call" : "fold";
}

function handFinished({ seat, moves }) {
  moves.forEach((move, index) => {
    const before = moves[index - 1];
    if (before?.seat === seat && ["bet", "raise"].includes(before.kind)) {
      answersToRaises.all += 1;
      answersToRaises.folds += move.kind === "fold";
    }
  });
}

// The program ends when its input does.
readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const message = JSON.parse(line);
  if (message.protocol !== 1) throw new Error(`unknown protocol ${message.protocol}`);
  if (message.type === "decide") console.log(decide(message));
  if (message.type === "hand_finished") handFinished(message);
});
