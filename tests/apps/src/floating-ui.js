import { autoUpdate, computePosition, flip, hide, offset, shift } from "@floating-ui/dom";

const [anchor, tip] = ["#anchor", "#tip"].map((selector) => document.querySelector(selector));
let last;

async function place() {
  const middleware = [offset(6), flip(), shift({ padding: 4 }), hide()];
  const { x, y, placement, middlewareData } = await computePosition(anchor, tip, { placement: "bottom", middleware });
  Object.assign(tip.style, { left: `${x}px`, top: `${y}px` });
  const line = `${placement} at ${x}, ${y}${middlewareData.hide.referenceHidden ? ", out of sight" : ""}`;
  if (line !== last) console.log((last = line));
}

anchor.addEventListener("click", () => {
  tip.hidden = false;
  autoUpdate(anchor, tip, place);
  // Only the observers can notice these.
  setTimeout(() => (anchor.style.width = "160px"), 300);
  setTimeout(() => (anchor.style.marginLeft = "100px"), 600);
});
anchor.hidden = false;
