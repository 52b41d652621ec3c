// Puts Seamline's own elements over a page, out of reach of its CSS and its security policy.

/* exported seamlineAdopt, seamlineOverlay, seamlineElement */

/** @type {Map<string, CSSStyleSheet>} */
var seamlineSheets;
seamlineSheets ??= new Map();

/**
 * A constructed sheet is not inline style, so a strict Content Security Policy allows it.
 * @param {Document | ShadowRoot} root
 * @param {string} css
 */
function seamlineAdopt(root, css) {
  let sheet = seamlineSheets.get(css);
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    seamlineSheets.set(css, sheet);
  }
  if (!root.adoptedStyleSheets.includes(sheet)) root.adoptedStyleSheets.push(sheet);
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
 * Shows `content` in the top layer, above any z-index, transform or clipping.
 * @param {string} tag
 * @param {string} css
 * @param {HTMLElement} content
 */
function seamlineOverlay(tag, css, content) {
  const host = document.createElement(tag);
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
  (document.querySelector("dialog:modal") ?? document.documentElement).append(host);
  content.showPopover();
  return host;
}
