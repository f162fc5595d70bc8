// The body of a function of the smallest size allowed. It returns a sentence for each kind of fault.
const [smallest] = arguments;
const root = document.documentElement;
const faults = new Map();
const called = (node) => node.localName + (node.id ? `#${node.id}` : "") + [...node.classList].map((each) => `.${each}`).join("");

// How much larger than its font size an element's text is drawn: by a viewBox, a transform or a zoom.
function scaleOf(node) {
  if (node.getScreenCTM) {
    const { c, d } = node.getScreenCTM();
    return Math.hypot(c, d);
  }
  let scale = node.currentCSSZoom ?? 1;
  for (; node && !node.getScreenCTM; node = node.parentElement) {
    const style = getComputedStyle(node);
    const { c, d } = new DOMMatrix(style.transform);
    const [across, down = across] = style.scale === "none" ? [1] : style.scale.split(" ").map(Number);
    scale *= Math.hypot(c, d) * Math.abs(down);
  }
  return node ? scale * scaleOf(node) : scale;
}

function textsOf(node) {
  const own = [...node.childNodes].filter((child) => child.nodeType === Node.TEXT_NODE).map((child) => child.data);
  const texts = [[node.matches("select, textarea, input:not([type=range], [type=checkbox], [type=radio])") ? node.value : own.join(""), null]];
  for (const pseudo of ["::before", "::after"]) {
    const { content } = getComputedStyle(node, pseudo);
    if (!["none", "normal"].includes(content)) texts.push([content.replaceAll('"', ""), pseudo]);
  }
  return texts.filter(([text]) => text.trim());
}

const drawn = [...document.body.querySelectorAll("*")].filter((node) => node.getClientRects().length && !node.closest("title, desc"));
for (const node of drawn) {
  for (const [text, pseudo] of textsOf(node)) {
    const size = parseFloat(getComputedStyle(node, pseudo).fontSize) * scaleOf(node);
    if (size < smallest - 0.01) faults.set(called(node), `${called(node)} has text of ${size.toFixed(1)} px: ${text.trim().slice(0, 30)}`);
  }
}
if (root.scrollWidth > root.clientWidth) {
  const isHeld = (node) => node !== document.body && (getComputedStyle(node).overflowX !== "visible" || isHeld(node.parentElement));
  const wide = drawn.filter((node) => node.getBoundingClientRect().right + scrollX > root.clientWidth + 0.5 && !isHeld(node.parentElement));
  faults.set("", `the page overflows by ${root.scrollWidth - root.clientWidth} px: ${[...new Set(wide.map(called))].slice(0, 5).join(", ")}`);
}
return [...faults.values()];
