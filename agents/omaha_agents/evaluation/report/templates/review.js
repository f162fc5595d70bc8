// Opens each hand at its disputed move, where the replayer alone would open it at the deal.
(() => {
  const replays = JSON.parse(document.getElementById("replays").textContent);
  const open = (index) => document.getElementById("log").children[replays[index].decision].click();
  [...document.getElementById("pots").children].forEach((button, index) => button.addEventListener("click", () => open(index)));
  open(0);
})();
