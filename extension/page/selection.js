// Finds what is selected, across open shadow roots.

/* global seamlineShadowRoots */
/* exported seamlineSelection */

/** @typedef {{top: Node, clip: (node: Node) => [number, number] | null}} Extent */

/**
 * @param {Node} node
 * @returns {Node | null}
 */
function seamlineParent(node) {
  return node instanceof ShadowRoot ? node.host : node.parentNode;
}

/**
 * One end of a selection, as a point in its own tree and in each tree around that.
 * @param {Node} node
 * @param {number} offset
 * @param {"setStartBefore" | "setStartAfter"} beside Where it stands to a shadow host.
 * @returns {(node: Node, offset: number) => number} Whether a point is before it (-1) or after (1).
 */
function seamlineEdge(node, offset, beside) {
  /** @type {Map<Node, Range>} */
  const points = new Map();
  let point = new Range();
  point.setStart(node, offset);
  for (let root = node.getRootNode(); ; root = root.host.getRootNode()) {
    point.collapse(true);
    points.set(root, point);
    if (!(root instanceof ShadowRoot)) break;
    point = new Range();
    point[beside](root.host);
  }
  /** @type {(node: Node, offset: number) => number} */
  const compare = (node, offset) => {
    const root = node.getRootNode();
    const here = points.get(root);
    return here
      ? here.comparePoint(node, offset)
      : compare(/** @type {ShadowRoot} */ (root).host, 0);
  };
  return compare;
}

/**
 * The node that holds the selection, and a function that gives the selected part of any node.
 * @returns {Extent | null}
 */
function seamlineSelection() {
  const [range] =
    getSelection()?.getComposedRanges({ shadowRoots: seamlineShadowRoots(document) }) ?? [];
  if (!range || range.collapsed) return null;
  const { startContainer, startOffset, endContainer, endOffset } = range;
  const toStart = seamlineEdge(startContainer, startOffset, "setStartBefore");
  const toEnd = seamlineEdge(endContainer, endOffset, "setStartAfter");

  const around = new Set();
  /** @type {Node | null} */
  let top = startContainer;
  for (; top; top = seamlineParent(top)) around.add(top);
  top = endContainer;
  while (top && !around.has(top)) top = seamlineParent(top);
  return {
    top: top ?? document,
    clip(node) {
      const length = node instanceof Text ? node.length : node.childNodes.length;
      if (toStart(node, length) < 0 || toEnd(node, 0) > 0) return null;
      return [
        node === startContainer ? startOffset : 0,
        node === endContainer ? endOffset : length,
      ];
    },
  };
}
