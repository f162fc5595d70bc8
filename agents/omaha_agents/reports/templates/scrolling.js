// Says so when a table is wider than its box, since a phone draws no scroll bar.
addEventListener("DOMContentLoaded", () => {
  for (const box of document.querySelectorAll(".scroll")) {
    const sign = Object.assign(document.createElement("p"), { className: "scroll-sign", textContent: "Scroll for more columns →" });
    const update = () => {
      sign.hidden = box.scrollWidth <= box.clientWidth + 1;
      box.classList.toggle("more", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
      if (sign.hidden) box.removeAttribute("tabindex");
      else box.tabIndex = 0;
    };
    box.prepend(sign);
    box.addEventListener("scroll", update);
    box.closest("details")?.addEventListener("toggle", update);
    addEventListener("resize", update);
    update();
  }
});
