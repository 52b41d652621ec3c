// Reads part of a page as the text that it shows, keeping the way back to its text nodes.
// Code, tables and quotations are marked as in Markdown, which is how the daemon knows to skip them.

/* exported seamlineRead */

/**
 * @param {Node} node
 * @returns {Iterable<Node>} The children as they are rendered.
 */
function seamlineChildren(node) {
  if (node instanceof Element && node.shadowRoot) return node.shadowRoot.childNodes;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (node instanceof HTMLDetailsElement && !node.open)
    return node.querySelectorAll(":scope > summary");
  return assigned.length ? assigned : node.childNodes;
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function seamlineIsUnread(element, style) {
  if (style.display === "none" || style.opacity === "0" || style.contentVisibility === "hidden")
    return true;
  if (
    element.matches(
      "seamline-card, script, style, noscript, textarea, select, button, svg, canvas, iframe, rt",
    )
  )
    return true;
  if (
    element.matches("sup, [role=doc-noteref]") &&
    /^\W*(\d[\d\W]*|note \d+\W*|citation needed\W*|\[\w\])$/.test(element.textContent ?? "")
  )
    return true;
  if (style.position === "absolute" || style.position === "fixed") {
    // Text for screen readers only is squeezed to a point or pushed off the page.
    const box = element.getBoundingClientRect();
    const squeezed = box.width <= 1 && box.height <= 1 && style.overflow !== "visible";
    return (
      squeezed ||
      box.right + scrollX < -1000 ||
      (box.bottom + scrollY < -5000 && style.top.startsWith("-"))
    );
  }
  return false;
}

/**
 * @param {Element} element
 * @returns {"code" | "table" | "quotation" | null}
 */
function seamlineKind(element) {
  if (element.localName === "blockquote") return "quotation";
  if (element.localName === "pre") {
    return element.querySelector("code") || /lang|highlight|code/i.test(element.className)
      ? "code"
      : null;
  }
  if (element.localName !== "table") return null;
  // A table with a long cell is there to lay out prose.
  const cells = [...element.querySelectorAll("td")];
  return cells.every((cell) => (cell.textContent ?? "").replace(/\s+/g, " ").length <= 300)
    ? "table"
    : null;
}

/**
 * @param {Extent} extent
 * @returns {{text: string, pieces: Piece[]}}
 */
function seamlineRead({ top, clip }) {
  /** @type {Piece[]} */
  const pieces = [];
  let text = "";
  // Separators wait until there is text to follow them.
  let waiting = "";
  let joined = false;

  /**
   * @param {Text} node
   * @param {[number, number]} part
   * @param {CSSStyleDeclaration} style
   * @param {string | null} within
   */
  function readText(node, [from, to], style, within) {
    const data = node.data.slice(from, to);
    const unseen = style.visibility !== "visible" || style.fontSize === "0px";
    if (unseen || (!data.trim() && (waiting || !text))) {
      joined &&= !data.trim();
      return;
    }
    const keepsLines =
      style.whiteSpaceCollapse !== "collapse" && within !== "quotation" && within !== "table";
    const shown = keepsLines ? data : data.replace(/[\t\n\r]/g, " ");
    text += text ? waiting : waiting.trimStart();
    const root = pieces.at(-1)?.node.getRootNode();
    pieces.push({
      node,
      from,
      data,
      at: text.length,
      joined: joined && !waiting && root === node.getRootNode(),
    });
    text += shown;
    waiting = "";
    joined = true;
  }

  /** @param {string | null} within */
  function breakBlock(within) {
    if (within === "table") waiting ||= " ";
    else if (within === "code") waiting ||= "\n";
    else waiting = within === "quotation" ? "\n\n> " : "\n\n";
  }

  /**
   * @param {Node} node
   * @param {CSSStyleDeclaration} around The style of the element that holds it.
   * @param {string | null} within
   */
  function visit(node, around, within) {
    const part = node === top && !(node instanceof Text) ? [0, 0] : clip(node);
    if (!part) return void (joined = false);
    if (node instanceof Text) return readText(node, [part[0], part[1]], around, within);
    if (!(node instanceof Element)) {
      for (const child of node.childNodes) visit(child, around, within);
      return;
    }
    const style = getComputedStyle(node);
    if (seamlineIsUnread(node, style)) return void (joined = false);
    if (node.localName === "br") {
      // Two line breaks in a row stand for a paragraph.
      if (waiting || within) breakBlock(within);
      else waiting = "\n";
      return;
    }
    // Whoever selects inside one quotation means to check that quotation.
    const kind =
      within || (node === top && node.localName === "blockquote") ? null : seamlineKind(node);
    const block = !/^(inline|contents|ruby|math)/.test(style.display);
    const before = pieces.length;
    if (block) breakBlock(kind === "quotation" ? kind : within);
    if (kind === "code") waiting = "\n\n```\n";
    if (within === "table" && node.localName === "tr")
      waiting = text.endsWith(" |") ? "\n| " : "\n\n| ";
    for (const child of seamlineChildren(node)) visit(child, style, kind ?? within);
    const read = pieces.length > before;
    if (read && kind === "code") text += "\n```";
    if (read && within === "table" && node.matches("td, th")) text += " |";
    if (block) breakBlock(within);
  }

  const holder =
    top instanceof ShadowRoot ? top.host : top instanceof Element ? top : top.parentElement;
  const shadowHolder = top.parentNode instanceof ShadowRoot ? top.parentNode.host : null;
  visit(top, getComputedStyle(holder ?? shadowHolder ?? document.documentElement), null);
  return { text, pieces };
}
