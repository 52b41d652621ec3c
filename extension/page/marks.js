// Paints spans of the text that was read, with the CSS Custom Highlight API. The DOM is not changed.

/* global seamlineAdopt */
/* exported seamlineRanges, seamlineIntact, seamlinePaint, seamlineUnpaint */

// Each has a line style of its own as well as a colour. The tints work on light pages and on dark.
var SEAMLINE_MARKS = {
  machine:
    "background-color: rgb(245 166 35 / 0.2); text-decoration: underline dotted rgb(200 125 10) 1.5px",
  onset: "background-color: #ffc55c; color: #231700; text-decoration: underline solid #8a4b00 2px",
  guess: "text-decoration: underline dashed #7d8794 2px",
  focus: "background-color: #bcd8ff; color: #0b1f3a",
};

/**
 * @param {Piece[]} pieces
 * @param {Span} span
 * @returns {Range[]}
 */
function seamlineRanges(pieces, { start, end }) {
  /** @type {Range[]} */
  const ranges = [];
  /** @type {Text | undefined} */
  let last;
  for (const { node, from, data, at, joined } of pieces) {
    if (at + data.length <= start || at >= end) continue;
    // Slots can show text in another order than the DOM's.
    const follows = last && last.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (!joined || !follows) {
      ranges.push(new Range());
      ranges[ranges.length - 1].setStart(node, from + Math.max(start - at, 0));
    }
    ranges[ranges.length - 1].setEnd(node, from + Math.min(end - at, data.length));
    last = node;
  }
  return ranges;
}

/**
 * Whether the page still holds the text that was read, with nothing put inside its sentences.
 * @param {Piece[]} pieces
 */
function seamlineIntact(pieces) {
  const between = new Range();
  return pieces.every(({ node, from, data, joined }, index) => {
    if (!node.isConnected || !node.data.startsWith(data, from)) return false;
    if (!joined) return true;
    const before = pieces[index - 1];
    between.setStart(before.node, before.from + before.data.length);
    between.setEnd(node, from);
    return !between.toString().trim();
  });
}

/**
 * @param {keyof typeof SEAMLINE_MARKS} kind
 * @param {Range[]} ranges
 */
function seamlinePaint(kind, ranges) {
  if (!ranges.length) return;
  const highlight = new Highlight();
  for (const range of ranges) highlight.add(range);
  highlight.priority = Object.keys(SEAMLINE_MARKS).indexOf(kind);
  CSS.highlights.set(`seamline-${kind}`, highlight);
  const css = Object.entries(SEAMLINE_MARKS).map(
    ([name, rule]) => `::highlight(seamline-${name}) { ${rule} }`,
  );
  const roots = new Set([document, ...ranges.map((range) => range.startContainer.getRootNode())]);
  for (const root of roots)
    seamlineAdopt(/** @type {Document | ShadowRoot} */ (root), css.join("\n"));
}

/** @param {string[]} kinds */
function seamlineUnpaint(kinds = Object.keys(SEAMLINE_MARKS)) {
  for (const kind of kinds) CSS.highlights.delete(`seamline-${kind}`);
}
