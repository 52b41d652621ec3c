// The small card beside the text.

/* global seamlineOverlay, seamlineElement, seamlineFocused */
/* exported SeamlineCard */

/** @typedef {{left: number, right: number, top: number, bottom: number}} Box */

var SeamlineCard = class {
  static css = `
    section { width: 320px; max-width: calc(100vw - 16px); max-height: calc(100vh - 16px); padding: 14px 16px 12px; border-radius: 12px; }
    section:focus-visible { outline: none; }
    h2 { margin: 0 24px 0 0; font-size: 15px; font-weight: 650; line-height: 1.3; }
    h2.machine { color: var(--machine); }
    h2.human { color: var(--human); }
    dl { margin: 10px 0 0; }
    dl div { display: flex; justify-content: space-between; gap: 12px; margin-top: 4px; }
    dt { color: var(--soft); }
    dd { margin: 0; font-weight: 600; text-align: right; }
    p { margin: 8px 0 0; color: var(--soft); font-size: 12px; overflow-wrap: anywhere; }
    progress { display: block; width: 100%; height: 8px; margin-top: 10px; accent-color: var(--link); }
    footer { display: flex; justify-content: space-between; align-items: center; margin-top: 10px; padding-top: 6px; border-top: 1px solid var(--line); color: var(--soft); font-size: 12px; }
    button { min-height: 24px; padding: 0; border: 0; border-radius: 4px; background: none; color: var(--link); font: inherit; font-weight: 600; cursor: pointer; }
    .close { position: absolute; top: 10px; right: 10px; width: 24px; color: var(--soft); font-size: 18px; font-weight: 400; line-height: 1; }`;

  /**
   * @param {(type: Card["action"]["type"]) => void} act
   * @param {() => {at: Box, column: Box} | null} locate The marked sentence, and the text around it.
   */
  constructor(act, locate) {
    const make = seamlineElement;
    /** @type {HTMLElement | undefined} */
    this.earlierFocus = undefined;
    this.act = act;
    this.locate = locate;
    this.status = make("div", { id: "status", role: "status" });
    this.meter = make("progress", { "aria-label": "Progress" });
    this.action = make("button", { type: "button" });
    const close = make("button", { type: "button", class: "close", "aria-label": "Close" }, "×");
    close.onclick = () => act("dismiss");
    const footer = make("footer", {}, make("span", {}, "Seamline · Esc clears"), this.action);
    this.box = make(
      "section",
      { "aria-label": "Seamline", "aria-describedby": "status", lang: "en", tabindex: "-1" },
      this.status,
      this.meter,
      footer,
      close,
    );
    this.meter.remove();
    this.footer = footer;
    this.host = seamlineOverlay("seamline-card", SeamlineCard.css, this.box);
    this.removed = new AbortController();
    const options = { capture: true, passive: true, signal: this.removed.signal };
    for (const type of ["scroll", "resize"]) addEventListener(type, () => this.place(), options);
  }

  /** @param {Card} card */
  show({ tone, title, rows, notes, progress, action }) {
    const make = seamlineElement;
    const terms = rows.map(([term, value]) =>
      make("div", {}, make("dt", {}, term), make("dd", {}, value)),
    );
    const content = [
      make("h2", { class: tone }, title),
      ...(rows.length ? [make("dl", {}, ...terms)] : []),
      ...notes.map((note) => make("p", {}, note)),
    ];
    // A screen reader would repeat the same words at every step of progress.
    if (content.map((part) => part.textContent).join("") !== this.status.textContent) {
      this.status.replaceChildren(...content);
    }
    if (progress === undefined) this.meter.remove();
    else this.footer.before(this.meter);
    if (typeof progress === "number") this.meter.value = progress;
    else this.meter.removeAttribute("value");
    this.action.textContent = action.label;
    this.action.onclick = () => this.act(action.type);
    this.place();
    if (progress === undefined) this.takeFocus();
  }

  /** So that a screen reader reads the result and Tab reaches its buttons. Typing is not interrupted. */
  takeFocus() {
    const focused = seamlineFocused();
    if (!(focused instanceof HTMLElement) || this.earlierFocus) return;
    if (focused.isContentEditable || focused.matches("input, textarea, select, iframe")) return;
    this.earlierFocus = focused;
    this.box.focus({ preventScroll: true });
  }

  /** In the margin if there is one; otherwise where it leaves the marked sentence in view. */
  place() {
    const gap = 16;
    const { width, height } = this.box.getBoundingClientRect();
    const [most, lowest] = [innerWidth - width - gap - 8, innerHeight - height - gap];
    let [left, top] = [most, gap];
    const found = this.locate();
    if (found) {
      const { at, column } = found;
      if (column.right + gap <= most) [left, top] = [column.right + gap, at.top];
      else if (column.left - gap - width >= gap) [left, top] = [column.left - gap - width, at.top];
      else top = at.top - height - 8 >= gap ? at.top - height - 8 : at.bottom + 8;
    }
    this.box.style.left = `${Math.max(left, 8)}px`;
    this.box.style.top = `${Math.max(Math.min(top, lowest), 8)}px`;
  }

  remove() {
    this.removed.abort();
    if (document.activeElement === this.host) this.earlierFocus?.focus({ preventScroll: true });
    this.host.remove();
  }
};
