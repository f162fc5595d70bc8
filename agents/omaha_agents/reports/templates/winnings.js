// Shows the chart of the match that is chosen in the list or in the matrix.
(() => {
  const choice = document.getElementById("chart-choice");
  const show = () => {
    document.querySelectorAll("#winnings figure").forEach((figure, index) => {
      figure.hidden = index !== choice.selectedIndex;
    });
  };
  choice.addEventListener("change", show);
  addEventListener("pageshow", show); // a reload may restore the choice
  for (const cell of document.querySelectorAll("[data-chart]")) {
    cell.addEventListener("click", () => {
      choice.selectedIndex = Number(cell.dataset.chart);
      show();
    });
  }
})();
