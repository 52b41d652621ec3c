// Finds a place on the screen for the card.

/* exported seamlinePlace */

/**
 * @typedef {object} Scene
 * @property {Box} view
 * @property {Box[]} marks What must not be covered.
 * @property {Box[]} text What had better not be.
 * @property {Box | null} beside The block that the card is about, from its first marked line down.
 */

/**
 * Beside the text if there is a margin. Otherwise where it hides no mark, and least of the text.
 * @param {{width: number, height: number}} size
 * @param {Scene} scene
 * @returns {{left: number, top: number, clear: boolean}} `clear` is false if it must hide a mark.
 */
function seamlinePlace({ width, height }, { view, marks, text, beside }) {
  const [EDGE, GAP, STEP] = [4, 16, 6];
  /** @param {number} left */
  const across = (left) => Math.max(Math.min(left, view.right - width - EDGE), view.left + EDGE);
  /** @param {number} top */
  const down = (top) => Math.max(Math.min(top, view.bottom - height - EDGE), view.top + EDGE);
  const best = {
    left: across(beside ? beside.right + GAP : view.right - width - GAP),
    top: down(beside?.top ?? view.top + GAP),
  };
  const lefts = [best.left, (beside?.left ?? 0) - GAP - width, view.right, view.left].map(across);
  const steps = Math.ceil((view.bottom - view.top) / STEP);
  const tops = [best.top, ...Array.from({ length: steps }, (_, i) => down(view.top + i * STEP))];

  /** @param {number} left @param {number} top @param {Box[]} boxes */
  function hidden(left, top, boxes) {
    let area = 0;
    for (const box of boxes) {
      const wide = Math.min(box.right, left + width) - Math.max(box.left, left);
      const high = Math.min(box.bottom, top + height) - Math.max(box.top, top);
      if (wide > 0 && high > 0) area += wide * high;
    }
    return area;
  }

  const places = [...new Set(lefts)].flatMap((left) =>
    [...new Set(tops)].map((top) => ({
      left,
      top,
      marks: hidden(left, top, marks),
      cost: hidden(left, top, text) / 10 + Math.hypot(left - best.left, top - best.top),
    })),
  );
  const [place] = places.sort((a, b) => a.marks - b.marks || a.cost - b.cost);
  return { left: place.left, top: place.top, clear: place.marks === 0 };
}
