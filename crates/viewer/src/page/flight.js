// Moves each card from where it was to where it is.

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** @param {Element} root */
function cardsIn(root) {
  const cards = [...root.querySelectorAll("[data-item]")];
  const locate = (/** @type {Element} */ card) => ({
    card,
    box: card.getBoundingClientRect(),
    in: card.closest(".panel"),
  });
  return new Map(cards.map((card) => [card.getAttribute("data-item"), locate(card)]));
}

/**
 * A copy flies, since the card itself would be clipped by its panel.
 * @param {Element} card
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @param {KeyframeAnimationOptions} timing
 */
function fly(card, from, to, timing) {
  const copy = /** @type {HTMLElement} */ (card.cloneNode(true));
  copy.classList.add("flying");
  copy.inert = true;
  document.body.append(copy);
  const at = (/** @type {DOMRect} */ { x, y, width }) => ({ translate: `${x}px ${y}px`, width: `${width}px` });
  copy.animate([at(from), at(to)], timing).onfinish = () => copy.remove();
  card.animate({ opacity: [0, 0] }, timing);
}

export function landAll() {
  for (const copy of document.querySelectorAll(".flying")) copy.remove();
}

/**
 * @param {Element} root
 * @param {number} duration 0 for no motion
 * @param {() => void} redraw
 */
export function withFlights(root, duration, redraw) {
  if (duration === 0 || REDUCED_MOTION.matches) return redraw();
  const before = cardsIn(root);
  redraw();
  const timing = { duration, easing: "ease-in-out" };
  for (const [item, { card, box, in: panel }] of cardsIn(root)) {
    const was = before.get(item);
    if (!was) card.animate({ opacity: [0, 1], scale: [0.9, 1] }, timing);
    else if (was.in !== panel) fly(card, was.box, box, timing);
    else if (was.box.x !== box.x || was.box.y !== box.y) {
      card.animate({ translate: [`${was.box.x - box.x}px ${was.box.y - box.y}px`, "0 0"] }, timing);
    }
  }
}
