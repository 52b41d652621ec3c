// Paints ranges with the CSS Custom Highlight API. The DOM is not changed.

/* global seamlineAdopt */
/* exported seamlinePaint, seamlineUnpaint */

// Each has a line style of its own as well as a colour. The tints work on light pages and on dark.
var SEAMLINE_MARKS = {
  machine:
    "background-color: rgb(245 166 35 / 0.2); text-decoration: underline dotted rgb(200 125 10) 1.5px",
  onset: "background-color: #ffc55c; color: #231700; text-decoration: underline solid #8a4b00 2px",
  focus: "background-color: #bcd8ff; color: #0b1f3a",
};

/**
 * @param {keyof typeof SEAMLINE_MARKS} kind
 * @param {Range[]} ranges
 */
function seamlinePaint(kind, ranges) {
  if (!ranges.length) return seamlineUnpaint([kind]);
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
