// Puts Seamline's own elements over a page, out of reach of its CSS and its security policy.

/* exported seamlineAdopt, seamlineOverlay, seamlineElement, seamlineUnzoom */

/** @type {WeakMap<Document, Map<string, CSSStyleSheet>>} */
var seamlineSheets;
seamlineSheets ??= new WeakMap();

/**
 * A constructed sheet is not inline style, so a strict Content Security Policy allows it.
 * @param {Document | ShadowRoot} root
 * @param {string} css
 */
function seamlineAdopt(root, css) {
  // A sheet serves only in the document that it was made for.
  const owner = root.ownerDocument ?? /** @type {Document} */ (root);
  const sheets = seamlineSheets.get(owner) ?? new Map();
  seamlineSheets.set(owner, sheets);
  if (!sheets.has(css)) {
    sheets.set(css, new (owner.defaultView ?? window).CSSStyleSheet());
    sheets.get(css).replaceSync(css);
  }
  if (!root.adoptedStyleSheets.includes(sheets.get(css)))
    root.adoptedStyleSheets.push(sheets.get(css));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children Strings go in as text, never as markup.
 */
function seamlineElement(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * Undoes the page's CSS `zoom`, which would scale an overlay's position.
 * @param {HTMLElement} content
 */
function seamlineUnzoom(content) {
  const zoom = content.currentCSSZoom;
  if (Math.abs(zoom - 1) > 0.001) content.style.zoom = String((+content.style.zoom || 1) / zoom);
}

/**
 * Shows `content` in the top layer, above any z-index, transform or clipping. It replaces any other
 * of its tag, such as one that the extension left behind when it was reloaded.
 * @param {string} tag
 * @param {string} css
 * @param {HTMLElement} content
 */
function seamlineOverlay(tag, css, content, page = document) {
  for (const earlier of page.querySelectorAll(tag)) earlier.remove();
  const host = page.createElement(tag);
  const root = host.attachShadow({ mode: "open" });
  seamlineAdopt(
    root,
    `
    /* An important rule from inside a shadow root beats any rule of the page. */
    :host { all: initial !important; display: contents !important; }
    :host::before, :host::after { content: none !important; }
    [popover] {
      --paper: #fff; --ink: #1c2330; --soft: #566070; --line: #d5dae2; --link: #1f5bb5;
      --machine: #935200; --human: #1c6b4c;
      position: fixed; inset: auto; margin: 0; box-sizing: border-box; direction: ltr;
      background: var(--paper); color: var(--ink); border: 1px solid var(--line);
      box-shadow: 0 8px 28px rgb(15 22 35 / 0.18); font: 13px/1.45 system-ui, sans-serif;
    }
    @media (prefers-color-scheme: dark) {
      [popover] {
        --paper: #1d222b; --ink: #e9edf3; --soft: #a6b0bf; --line: #3d4553; --link: #93bcff;
        --machine: #ffc55c; --human: #7fd6b0;
      }
    }
    @media print { [popover] { display: none; } }
    :focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
    ${css}`,
  );
  content.popover = "manual";
  root.append(content);
  // Everything outside a modal dialog is inert.
  ([...page.querySelectorAll("dialog:modal")].at(-1) ?? page.documentElement).append(host);
  content.showPopover();
  seamlineUnzoom(content);
  // A press would otherwise clear the selection, and take the keys from the page.
  content.addEventListener("mousedown", (press) => press.preventDefault());
  return host;
}
