// Finds a page's own text, apart from its menus, comments and advertisements.

/* global seamlineShadowRoots, seamlineParent */
/* exported seamlineArticle */

/** @param {Node} node */
function seamlineIsFurniture(node) {
  if (!(node instanceof Element) || node.matches("html, body, main")) return false;
  const roles =
    "[role=navigation], [role=complementary], [role=banner], [role=contentinfo], [role=dialog]";
  const names =
    /^(comments?|comment-list|sidebar|related|share|newsletter|cookies?|advert|ads?|promo|menu)([-_](area|box|banner|section|links|posts|bar))?$/i;
  return (
    node.matches(`nav, aside, footer, dialog, figcaption, ${roles}`) ||
    [node.id, ...node.classList].some((name) => names.test(name))
  );
}

/**
 * The innermost element that holds most of the page's paragraphs.
 * @returns {Extent | null}
 */
function seamlineArticle() {
  /** @type {Map<Node, number>} */
  const held = new Map();
  const blocks = "p, pre, li, blockquote, td, div";
  for (const root of [document, ...seamlineShadowRoots(document)]) {
    for (const block of root.querySelectorAll(blocks)) {
      // Text in links does not count, and neither does that of the blocks inside.
      const own = [...block.childNodes].filter(
        (child) =>
          child instanceof Text ||
          (child instanceof Element && child.matches("span, em, strong, i, b, font")),
      );
      const length = own
        .map((child) => child.textContent)
        .join("")
        .replace(/\s+/g, " ").length;
      if (length < 80 || !block.checkVisibility()) continue;
      const line = [];
      for (let node = /** @type {Node | null} */ (block); node; node = seamlineParent(node))
        line.unshift(node);
      if (line.some(seamlineIsFurniture)) continue;
      for (const node of line) held.set(node, (held.get(node) ?? 0) + length);
    }
  }
  // A node enters the map after those around it, so the last of these is the innermost.
  const holders = [...held].filter(([, length]) => length >= 0.9 * (held.get(document) ?? 0));
  const innermost = holders.at(-1)?.[0];
  if (!innermost) return null;
  return {
    top: (innermost instanceof Element && innermost.closest("article")) || innermost,
    clip: (node) =>
      seamlineIsFurniture(node) ? null : [0, node instanceof Text ? node.length : 0],
  };
}
