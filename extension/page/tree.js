// The page as it is rendered: through open shadow roots and slots, and without what is not shown.
//
// The scripts in this folder share one scope and may be injected again, so they declare only
// functions and `var`s.

/* exported seamlineHolder, seamlineHolders, seamlineClosest, seamlineChildren, seamlineFocused,
   seamlineShadowRoots, seamlineIsUnread, seamlineIsInvisible, seamlineIsBlock */

/**
 * The element that a node is drawn in. It may be another frame's, where `instanceof` fails.
 * @param {Node} node
 * @returns {Element | null}
 */
function seamlineHolder(node) {
  const { assignedSlot, parentElement, parentNode } = /** @type {Element} */ (node);
  return assignedSlot ?? parentElement ?? /** @type {ShadowRoot?} */ (parentNode)?.host ?? null;
}

/** From the inside out. @param {Node} node */
function seamlineHolders(node) {
  const holders = [];
  for (let holder = seamlineHolder(node); holder; holder = seamlineHolder(holder))
    holders.push(holder);
  return holders;
}

/**
 * @param {Node} node
 * @param {string} selector
 */
function seamlineClosest(node, selector) {
  return seamlineHolders(node).find((holder) => holder.matches(selector));
}

/**
 * @param {Node} node
 * @returns {Iterable<Node>}
 */
function seamlineChildren(node) {
  if (node instanceof Element && node.shadowRoot) return node.shadowRoot.childNodes;
  const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
  if (node instanceof HTMLDetailsElement && !node.open)
    return node.querySelectorAll(":scope > summary");
  return assigned.length ? assigned : node.childNodes;
}

function seamlineFocused() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/**
 * @param {Document | ShadowRoot} root
 * @returns {ShadowRoot[]}
 */
function seamlineShadowRoots(root) {
  const roots = [];
  for (const { shadowRoot, localName } of root.querySelectorAll("*")) {
    if (shadowRoot && !localName.startsWith("seamline-"))
      roots.push(shadowRoot, ...seamlineShadowRoots(shadowRoot));
  }
  return roots;
}

/**
 * Whether nothing inside the element is read.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function seamlineIsUnread(element, style) {
  const controls = "textarea, select, button, svg, canvas, iframe, audio, video";
  if (style.display === "none" || style.contentVisibility === "hidden") return true;
  if (element.localName.startsWith("seamline-")) return true;
  if (element.matches(`script, style, noscript, rt, del, ${controls}`)) return true;
  if (
    element.matches("sup, [role=doc-noteref]") &&
    /^\W*(\d[\d\W]*|note \d+\W*|citation needed\W*|\[\w\])$/.test(element.textContent ?? "")
  )
    return true;
  const floating = style.position === "absolute" || style.position === "fixed";
  // A block in the flow of the page is transparent in order to be faded in.
  if (style.opacity === "0" && (floating || style.display.startsWith("inline"))) return true;
  if (!floating) return false;
  // Text for screen readers only is squeezed to a point or pushed off the page.
  const box = element.getBoundingClientRect();
  const squeezed = box.width <= 1 && box.height <= 1 && style.overflow !== "visible";
  return (
    squeezed ||
    box.right + scrollX < -1000 ||
    (box.bottom + scrollY < -5000 && style.top.startsWith("-"))
  );
}

/** Of an element's own text. Its children may undo this. @param {CSSStyleDeclaration} style */
function seamlineIsInvisible(style) {
  return style.visibility !== "visible" || style.fontSize === "0px";
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function seamlineIsBlock(element, style) {
  const dropCapital = style.float !== "none" && /^\W?\w$/.test(element.textContent ?? "");
  return !dropCapital && !/^(inline|contents|ruby|math)/.test(style.display);
}
