// What a person can see of a page, through its scrolling panes and its frames. Boxes are measured
// in the outermost window that this frame can reach, which is where the card is.

/* global seamlineHolder, seamlineHolders */
/* exported seamlineView, seamlineViewBox, seamlineBoxes, seamlineIsRendered, seamlineHasRoom,
   seamlineInSight, seamlineAnyInSight, seamlineIsCutOff, seamlineBringIntoView, seamlineOnScreen,
   seamlineBlockOf */

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

function seamlineView() {
  /** @type {Window} */
  let view = window;
  while (view.frameElement) view = view.parent;
  return /** @type {Window & typeof globalThis} */ (view);
}

/** The part of that window that is on the screen, which pinching makes smaller. @returns {Box} */
function seamlineViewBox() {
  const port = /** @type {VisualViewport} */ (seamlineView().visualViewport);
  const { offsetLeft: left, offsetTop: top, width, height } = port;
  return { left, top, right: left + width, bottom: top + height };
}

/** The frames that a node is in, from the inside out. @param {Node} node @returns {Element[]} */
function seamlineFrames(node) {
  const frame = node.ownerDocument?.defaultView?.frameElement;
  return frame ? [frame, ...seamlineFrames(frame)] : [];
}

/**
 * @param {Box} box As the node's own frame measures it.
 * @param {Node} node
 * @returns {Box}
 */
function seamlineOnScreen({ left, right, top, bottom }, node) {
  let [x, y] = [0, 0];
  for (const frame of seamlineFrames(node)) {
    const outside = frame.getBoundingClientRect();
    [x, y] = [x + outside.left + frame.clientLeft, y + outside.top + frame.clientTop];
  }
  return { left: left + x, right: right + x, top: top + y, bottom: bottom + y };
}

/** @param {Node} node */
function seamlineBlockOf(node) {
  const isBlock = (/** @type {Element} */ each) =>
    !/^(inline|contents)$/.test(getComputedStyle(each).display);
  return seamlineHolders(node).find(isBlock) ?? document.documentElement;
}

/**
 * The panes and windows that a node is seen through, from the inside out.
 * @param {Node} node
 * @returns {{box: Box, scroller: Element | Window | null}[]}
 */
function seamlinePanes(node) {
  return [node, ...seamlineFrames(node)].flatMap((inner) => {
    const view = inner.ownerDocument?.defaultView ?? window;
    const rootOverflow = view.getComputedStyle(view.document.documentElement).overflowY;
    let position = "static";
    const panes = seamlineHolders(inner).flatMap((element) => {
      const style = view.getComputedStyle(element);
      if (position === "fixed" || (position === "absolute" && style.position === "static"))
        return [];
      position = style.position;
      const isWindows = element.matches(rootOverflow === "visible" ? "html, body" : "html");
      if (isWindows || style.overflowY === "visible" || /^(inline|contents)$/.test(style.display))
        return [];
      const scrolls =
        /auto|scroll/.test(style.overflowY) && element.scrollHeight > element.clientHeight;
      const box = seamlineOnScreen(element.getBoundingClientRect(), element);
      return [{ box, scroller: scrolls ? element : null }];
    });
    const port = { left: 0, top: 0, right: view.innerWidth, bottom: view.innerHeight };
    return [...panes, { box: seamlineOnScreen(port, inner), scroller: view }];
  });
}

/** @param {Node} node */
function seamlineIsRendered(node) {
  const holder = seamlineHolders(node).find(
    (each) => getComputedStyle(each).display !== "contents",
  );
  return [holder, ...seamlineFrames(node)].every((element) =>
    element?.checkVisibility({ visibilityProperty: true }),
  );
}

/**
 * False of text that is faded out, folded flat, slid aside or behind a dialog.
 * @param {Node} node
 */
function seamlineHasRoom(node) {
  const block = seamlineBlockOf(node);
  const { left, right } = seamlineOnScreen(block.getBoundingClientRect(), block);
  const uncovered = [node, ...seamlineFrames(node)].every((inner) => {
    const dialog = [...(inner.ownerDocument?.querySelectorAll("dialog:modal") ?? [])].at(-1);
    return !dialog || seamlineHolders(inner).includes(dialog);
  });
  return (
    uncovered &&
    block.checkVisibility({ opacityProperty: true }) &&
    seamlinePanes(node).every(
      ({ box }) => box.bottom - box.top > 2 && left < box.right && right > box.left,
    )
  );
}

/**
 * The lines of some text, as far as they are on the screen.
 * @param {(Range | Element)[]} parts
 * @returns {Box[]}
 */
function seamlineBoxes(parts) {
  return parts.flatMap((part) => {
    const whole = part.getBoundingClientRect();
    if (whole.bottom < 0 || whole.top > innerHeight) return [];
    const node = part instanceof Range ? part.startContainer : part;
    const panes = seamlinePanes(node).map(({ box }) => box);
    return [...part.getClientRects()].flatMap((line) => {
      const boxes = [seamlineOnScreen(line, node), ...panes];
      const seen = {
        left: Math.max(...boxes.map((box) => box.left)),
        right: Math.min(...boxes.map((box) => box.right)),
        top: Math.max(...boxes.map((box) => box.top)),
        bottom: Math.min(...boxes.map((box) => box.bottom)),
      };
      return seen.left < seen.right && seen.top < seen.bottom ? [seen] : [];
    });
  });
}

/**
 * @param {Range} range
 * @param {number} line 0 for the first, and -1 for the last.
 */
function seamlineLine(range, line = 0) {
  const lines = [...range.getClientRects()].filter(({ width }) => width > 0);
  return seamlineOnScreen(lines.at(line) ?? new DOMRect(), range.startContainer);
}

/** @param {Box} line @param {Box} pane */
function seamlineFits(line, pane) {
  const slack = (line.bottom - line.top) / 4;
  return line.top + slack >= pane.top && line.bottom - slack <= pane.bottom;
}

/** @param {Range} range */
function seamlineInSight(range, line = 0) {
  const [node, box] = [range.startContainer, seamlineLine(range, line)];
  const fits = seamlinePanes(node).every((pane) => seamlineFits(box, pane.box));
  return fits && seamlineIsUncovered(box, node);
}

/** @param {(Range | Element)[]} parts */
function seamlineAnyInSight(parts) {
  return parts.some((part) =>
    seamlineBoxes([part]).some(
      (line) => !(part instanceof Range) || seamlineIsUncovered(line, part.startContainer),
    ),
  );
}

/**
 * False of a line that is under a sticky header or the like.
 * @param {Box} box
 * @param {Node} node
 */
function seamlineIsUncovered(box, node) {
  return [node, ...seamlineFrames(node)].every((inner) => {
    const own = new Set([inner, ...seamlineHolders(inner)]);
    const origin = seamlineOnScreen(new DOMRect(), inner);
    const root = /** @type {Document} */ ((seamlineHolder(inner) ?? inner).getRootNode());
    const stack = root.elementsFromPoint(box.left + 2 - origin.left, box.top + 2 - origin.top);
    const depth = stack.findIndex((element) => own.has(element));
    return stack
      .slice(0, Math.max(depth, 0))
      .every((above) => getComputedStyle(above).backgroundColor === "rgba(0, 0, 0, 0)");
  });
}

/** Whether no scrolling would show it, as under "Read more". @param {Range} range */
function seamlineIsCutOff(range) {
  const line = seamlineLine(range);
  const panes = seamlinePanes(range.startContainer);
  const fixed = panes.slice(
    0,
    panes.findIndex(({ scroller }) => scroller),
  );
  return (
    !seamlineIsRendered(range.startContainer) || fixed.some(({ box }) => !seamlineFits(line, box))
  );
}

/**
 * Scrolls no more panes than it must.
 * @param {Range} range
 * @returns {boolean} Whether it can now be seen.
 */
function seamlineBringIntoView(range) {
  if (seamlineIsCutOff(range)) return false;
  // The lower place is for a page whose sticky header reaches past the middle.
  for (const share of [0.5, 0.75]) {
    for (const index of seamlinePanes(range.startContainer).keys()) {
      if (seamlineInSight(range) && seamlineInSight(range, -1)) return true;
      const { box, scroller } = seamlinePanes(range.startContainer)[index];
      const top = seamlineLine(range).top - box.top - (box.bottom - box.top) * share;
      scroller?.scrollBy({ top, behavior: "instant" });
    }
    if (seamlineInSight(range)) return true;
  }
  return false;
}
