// The small card beside the text.

/* global seamlineOverlay, seamlineElement, seamlinePlace, seamlineUnzoom, seamlineView */
/* exported SeamlineCard */

var SeamlineCard = class {
  static SIZES = ["full", "brief", "folded", "tab"];
  static css = `
    section { width: 344px; padding: 14px 16px 10px; border-radius: 12px; overflow: auto; overflow-wrap: anywhere; }
    h2 { margin: 0 44px 0 0; font-size: 15px; font-weight: 650; line-height: 1.3; }
    .machine h2 { color: var(--machine); }
    .human h2 { color: var(--human); }
    p { margin: 6px 0 0; }
    .note, .about { color: var(--soft); font-size: 12px; }
    .about { margin-top: 4px; white-space: pre-line; }
    .warning { padding: 4px 8px; border: 1px solid var(--machine); border-radius: 6px; font-size: 12px; }
    dl { margin: 8px 0 0; }
    dl div { display: flex; justify-content: space-between; gap: 12px; }
    dd { margin: 0; font-weight: 600; white-space: nowrap; }
    progress { display: block; width: 100%; height: 8px; margin-top: 10px; accent-color: var(--link); }
    footer { display: flex; justify-content: space-between; align-items: center; margin-top: 8px; padding-top: 4px; border-top: 1px solid var(--line); color: var(--soft); font-size: 12px; }
    button { min-height: 24px; padding: 0; border: 0; border-radius: 4px; background: none; color: var(--link); font: inherit; font-weight: 600; cursor: pointer; }
    .passage { display: block; width: 100%; margin-top: 8px; padding-left: 8px; border-left: 3px solid #ffc55c; border-radius: 0; color: var(--ink); text-align: left; }
    .passage q { color: var(--link); font-weight: 400; }
    .passage:hover q { text-decoration: underline; }
    .corner { position: absolute; top: 10px; right: 8px; display: flex; }
    .corner button { width: 24px; color: var(--soft); font-size: 17px; font-weight: 400; line-height: 1; }
    section[data-size=brief] :is(#status > :not(h2, .about, .warning, .note:last-child), footer) { display: none; }
    section:is([data-size=folded], [data-size=tab]) { display: flex; align-items: center; gap: 4px; width: max-content; padding: 1px 2px 1px 10px; overflow: hidden; }
    section:is([data-size=folded], [data-size=tab]) :is(#status > :not(h2), progress, footer) { display: none; }
    section:is([data-size=folded], [data-size=tab]) h2 { margin: 0; font-size: 13px; }
    section:is([data-size=folded], [data-size=tab]) .corner { position: static; }
    section[data-size=tab] { padding: 0; border-color: var(--soft); border-radius: 6px; }
    section[data-size=tab] :is(#status, .close) { display: none; }
    section[data-size=tab] .fold { width: 14px; font-size: 13px; }
    section[data-size=tab].machine { background: #ffc55c; --soft: #231700; }
    @media print { section { display: none !important; } }`;

  /** Whether the person has folded it or unfolded it. Until then, it folds when it lacks room. */
  #folded = /** @type {boolean | undefined} */ (undefined);
  /** The size that it has had to shrink to. It does not spring open at every turn of the wheel. */
  #cramped = "full";
  #away = false;
  #shown = "";
  #box;
  #host;
  #status = seamlineElement("div", { id: "status" });
  #meter = seamlineElement("progress", { "aria-label": "Progress" });
  #action = seamlineElement("button", { type: "button" });
  #fold = seamlineElement("button", { type: "button", class: "fold" });
  #footer;
  #on;

  /**
   * @param {object} on
   * @param {(type: Card["action"]["type"]) => void} on.act
   * @param {(span: Span) => void} on.reveal
   * @param {() => void} on.fold
   */
  constructor(on) {
    const make = seamlineElement;
    const close = make("button", { type: "button", class: "close", "aria-label": "Close" }, "×");
    close.onclick = () => on.act("dismiss");
    this.#fold.onclick = () => {
      this.#folded = this.#box.dataset.size === "full";
      on.fold();
    };
    this.#on = on;
    this.#footer = make("footer", {}, make("span", {}, "Seamline · Esc clears"), this.#action);
    this.#box = make(
      "section",
      { "aria-label": "Seamline", lang: "en" },
      this.#status,
      this.#footer,
      make("div", { class: "corner" }, this.#fold, close),
    );
    const page = seamlineView().document;
    this.#host = seamlineOverlay("seamline-card", SeamlineCard.css, this.#box, page);
  }

  get isConnected() {
    return this.#host.isConnected;
  }

  /** @param {Card} card */
  show({ progress, action, ...words }) {
    // A screen reader would repeat the same words at every step of progress.
    if (JSON.stringify(words) !== this.#shown) {
      this.#shown = JSON.stringify(words);
      this.#cramped = "full";
      this.#box.className = words.tone;
      // The card never takes the focus, so this is how a screen reader comes to read it.
      this.#status.role = progress === undefined ? "alert" : "status";
      this.#status.replaceChildren(...this.#content(words));
    }
    if (progress === undefined) this.#meter.remove();
    else if (!this.#meter.isConnected) this.#footer.before(this.#meter);
    if (typeof progress === "number") this.#meter.value = progress;
    else this.#meter.removeAttribute("value");
    if (this.#action.textContent !== action.label) this.#action.textContent = action.label;
    this.#action.onclick = () => this.#on.act(action.type);
  }

  /** @param {Omit<Card, "action">} card */
  #content({ title, about, warnings = [], lead = [], passages = [], rows = [], notes }) {
    const make = seamlineElement;
    /** @param {string} kind @param {string} [words] */
    const line = (kind, words) => (words ? [make("p", { class: kind }, words)] : []);
    const quotations = passages.map((passage) => {
      const words = [`${passage.label} `, make("q", {}, passage.quotation)];
      const button = make("button", { type: "button", class: "passage" }, ...words);
      button.onclick = () => this.#on.reveal(passage);
      return button;
    });
    const terms = rows.map(([term, value]) =>
      make("div", {}, make("dt", {}, term), make("dd", {}, value)),
    );
    return [
      make("h2", {}, title),
      ...line("about", about),
      ...lead.flatMap((words) => line("lead", words)),
      ...quotations,
      ...warnings.flatMap((words) => line("warning", words)),
      ...(terms.length ? [make("dl", {}, ...terms)] : []),
      ...notes.flatMap((words) => line("note", words)),
    ];
  }

  /**
   * At the largest size that hides no mark.
   * @param {Scene} scene
   * @param {boolean} away Whether its text is scrolled off or covered, so that it is beside another.
   */
  place(scene, away) {
    if (away !== this.#away) {
      this.#folded ||= undefined;
      [this.#away, this.#cramped] = [away, "full"];
    }
    const { style, dataset } = this.#box;
    const { view } = scene;
    seamlineUnzoom(this.#box);
    style.maxWidth = `${view.right - view.left - 8}px`;
    style.maxHeight = `${view.bottom - view.top - 8}px`;
    const largest = away ? "tab" : this.#folded ? "folded" : this.#cramped;
    const { SIZES } = SeamlineCard;
    const sizes = this.#folded === false ? ["full"] : SIZES.slice(SIZES.indexOf(largest));
    for (const size of sizes) {
      const open = size === "full";
      dataset.size = size;
      if (this.#fold.ariaExpanded !== String(open)) this.#fold.textContent = open ? "–" : "+";
      this.#fold.ariaExpanded = String(open);
      this.#fold.title = this.#fold.ariaLabel = open ? "Fold" : "Unfold";
      const { left, top, clear } = seamlinePlace(this.#box.getBoundingClientRect(), scene);
      [style.left, style.top] = [`${left}px`, `${top}px`];
      if (size !== "tab") this.#cramped = size;
      if (clear) return;
    }
  }

  remove() {
    this.#host.remove();
  }
};
