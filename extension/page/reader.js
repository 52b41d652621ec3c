// Reads part of a page as the paragraphs that it shows, keeping the way back to their text nodes.

/* global seamlineChildren, seamlineHolder, seamlineIsBlock, seamlineIsInvisible, seamlineIsUnread,
   seamlineLetters, seamlineInOrder */
/* exported seamlineRead, seamlineReadAll */

/** @typedef {{block: Element, text: string, pieces: Piece[]}} Paragraph */

/**
 * @param {Extent} extent
 * @returns {Paragraph[]}
 */
function seamlineRead({ top, clip }) {
  /** @type {Paragraph[]} */
  const paragraphs = [];
  /** @type {Paragraph | null} */
  let open = null;
  /** @type {Text | null} The node before, if no unread text has come since. */
  let last = null;

  /**
   * @param {Pick<Piece, "node" | "from" | "data">} part
   * @param {boolean} keepsSpaces
   * @param {Element} block
   */
  function add({ node, from, data }, keepsSpaces, block) {
    const letters = seamlineLetters(data);
    if (!open && !letters) return;
    if (!open) paragraphs.push((open = { block, text: "", pieces: [] }));
    const shown = keepsSpaces ? data : data.replace(/[ \t\n\r]+/g, " ");
    open.text += keepsSpaces || /\S/.test(open.text.slice(-1)) ? shown : shown.trimStart();
    if (!letters) return;
    // Slots can show text in another order than the DOM's.
    const follows =
      last?.getRootNode() === node.getRootNode() &&
      Boolean(last.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_FOLLOWING);
    const joined = follows && open.pieces.length > 0;
    open.pieces.push({ node, from, data, letters, at: 0, joined });
    last = node;
  }

  /**
   * @param {Text} node
   * @param {number[]} part
   * @param {CSSStyleDeclaration} style
   * @param {Element} block
   */
  function readText(node, [from, to], style, block) {
    const whole = node.data.slice(from, to);
    if (seamlineIsInvisible(style)) return void (whole.trim() && (last = null));
    const keepsSpaces = style.whiteSpaceCollapse !== "collapse";
    for (const [index, data] of (keepsSpaces ? whole.split(/(\n\s*\n)/) : [whole]).entries()) {
      if (index % 2) open = null;
      else add({ node, from, data }, keepsSpaces, block);
      from += data.length;
    }
  }

  /** Two in a row stand for a paragraph. */
  function breakLine() {
    if (open?.text.endsWith("\n")) open = null;
    else if (open) open.text = `${open.text.trimEnd()}\n`;
  }

  /**
   * @param {Node} node
   * @param {CSSStyleDeclaration} around The style of the element that holds it.
   * @param {Element} block
   */
  function visit(node, around, block) {
    const part = node === top && !(node instanceof Text) ? [] : clip(node);
    if (!part) return void (last = null);
    if (node instanceof Text) return readText(node, part, around, block);
    if (!(node instanceof Element)) {
      for (const child of node.childNodes) visit(child, around, block);
      return;
    }
    const style = getComputedStyle(node);
    if (seamlineIsUnread(node, style)) return void (last = null);
    if (node.localName === "br") return breakLine();
    const isBlock = seamlineIsBlock(node, style);
    if (isBlock) open = null;
    for (const child of seamlineChildren(node)) visit(child, style, isBlock ? node : block);
    if (isBlock) open = null;
  }

  const holder =
    (top instanceof ShadowRoot ? top.host : seamlineHolder(top)) ?? document.documentElement;
  visit(top, getComputedStyle(holder), holder);
  return paragraphs;
}

/** All the text that a node shows. @param {Node} top */
function seamlineReadAll(top) {
  const paragraphs = seamlineRead({ top, clip: () => [0, Infinity] });
  return seamlineInOrder(paragraphs.flatMap(({ pieces }) => pieces));
}
