// No figure is ever cut off. On a phone, a table that is wider than its box wraps each row. A matrix must stay square,
// so it scrolls, as wide tables do on a desktop: then it says so, and a cell stays blank until all of it is in view.
addEventListener("DOMContentLoaded", () => {
  const phone = matchMedia("(max-width: 600px)");
  for (const box of document.querySelectorAll(".scroll")) {
    const sign = Object.assign(document.createElement("p"), { className: "scroll-sign", textContent: "Scroll for more columns →" });
    const [head, ...rows] = box.querySelector("table").rows;
    const cells = [head, ...rows].flatMap((row) => [...row.cells].slice(1));
    const figures = cells.filter((cell) => cell.parentNode !== head && cell.textContent.trim());
    const overflows = () => box.scrollWidth > box.clientWidth + 1;
    const blankCutCells = () => {
      const [left, right] = [rows[0].cells[0].getBoundingClientRect().right - 4, box.getBoundingClientRect().right + 4];
      const boxes = cells.map((cell) => !sign.hidden && cell.getBoundingClientRect());
      boxes.forEach((at, place) => cells[place].classList.toggle("cut", at && at.width < right - left - 8 && (at.left < left || at.right > right)));
    };
    const update = () => {
      box.classList.remove("stacked");
      if (overflows() && phone.matches && !box.closest("#matrix")) {
        const widths = figures.map((cell) => {
          const text = new Range();
          text.selectNodeContents(cell.matches(".heat") ? cell.firstElementChild : cell);
          return text.getBoundingClientRect().width;
        });
        box.style.setProperty("--cell", `${Math.min(Math.max(56, ...widths) + 12, box.clientWidth)}px`);
        box.classList.add("stacked");
      }
      sign.hidden = !overflows();
      if (sign.hidden) box.removeAttribute("tabindex");
      else box.tabIndex = 0;
      blankCutCells();
    };
    for (const cell of figures) cell.dataset.title = head.cells[cell.cellIndex].textContent;
    box.prepend(sign);
    box.addEventListener("scroll", blankCutCells);
    addEventListener("resize", update);
    update();
  }
});
