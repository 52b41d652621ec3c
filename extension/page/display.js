// All that is shown on a page for one check. It is drawn from the anchors again whenever the page
// may have changed, so it follows its text, goes when the text goes, and comes back with it.

/* global SeamlineBadges, SeamlineCard, seamlineAnyInSight, seamlineBlockOf, seamlineBoxes,
   seamlineBringIntoView, seamlineInSight, seamlineIsCutOff, seamlineOnScreen, seamlinePaint,
   seamlineUnpaint, seamlineView, seamlineViewBox */
/* exported SeamlineDisplay */

var SeamlineDisplay = class {
  /** A style sheet can hide a text with no change to the DOM. */
  static LOOK_AGAIN_MS = 500;
  static HIDDEN =
    "The page hides the place where it begins. Unfold the text there, or see it under Details.";

  #anchors;
  #on;
  #removed = new AbortController();
  /** @type {Shown | undefined} */
  #shown;
  /** @type {InstanceType<typeof SeamlineCard> | undefined} */
  #card;
  /** @type {InstanceType<typeof SeamlineBadges> | undefined} */
  #badges;
  /** @type {Record<"onset" | "machine", Range[]>} */
  #marks = { onset: [], machine: [] };
  /** @type {(Range | Element)[][]} Of each text, or none where it is gone. */
  #parts = [];
  #drawnFor = "";
  #covered = false;
  #timer = 0;
  #lastCost = 0;

  /**
   * @param {InstanceType<typeof SeamlineAnchors>} anchors
   * @param {{dismiss(): void, openPanel(post?: number): void, reveal(span: Span): void}} on
   */
  constructor(anchors, on) {
    this.#anchors = anchors;
    this.#on = on;
    const [view, { signal }] = [seamlineView(), this.#removed];
    // The earlier display may be another frame's, or that of the extension before it was reloaded.
    view.dispatchEvent(new Event("seamline-replaced"));
    // Firefox ends that one's scripts, and leaves its elements.
    for (const left of view.document.querySelectorAll("seamline-card, seamline-posts"))
      left.remove();
    view.addEventListener("seamline-replaced", () => this.remove(), { signal });
    addEventListener("pagehide", () => this.remove(), { signal });
    anchors.onChange = () => this.#refreshSoon();
    const ticker = setInterval(() => this.#refreshSoon(), SeamlineDisplay.LOOK_AGAIN_MS);
    signal.addEventListener("abort", () => clearInterval(ticker));
    for (const type of ["scroll", "resize"])
      view.visualViewport?.addEventListener(type, this.#place, { signal });
  }

  /**
   * @param {Shown} shown
   * @returns {boolean} False if its text is not on the page.
   */
  show(shown) {
    if (this.#removed.signal.aborted) return true;
    this.#shown = shown;
    this.#drawnFor = "";
    for (const [index, { labels }] of shown.marks.entries())
      this.#anchors.all[index].ignore(labels);
    const present = this.#draw();
    const [onset] = this.#marks.onset;
    if (onset || (present && shown.badges.length)) this.#deselect();
    if (onset && !shown.badges.length)
      this.#covered = !seamlineBringIntoView(onset) && !seamlineIsCutOff(onset);
    const [opening] = this.#parts.flat();
    const unseen = shown.marks.length > 0 && !seamlineAnyInSight(this.#parts.flat());
    if (unseen && opening instanceof Range) seamlineBringIntoView(opening);
    this.#explain(present);
    return present;
  }

  /** The selection is painted over the marks, and would hide them. */
  #deselect() {
    const selection = getSelection();
    const ours = [...this.#marks.onset, ...this.#marks.machine].some(
      ({ startContainer: node }) =>
        selection?.containsNode(node, true) || node.getRootNode() !== document,
    );
    if (selection?.rangeCount && ours) selection.collapseToEnd();
  }

  /** This takes a tenth of a busy page's time, unless a verdict would then be slow to go. */
  #refreshSoon() {
    const refresh = () => {
      this.#timer = 0;
      // A reloaded extension leaves its scripts running, cut off from it.
      if (!chrome.runtime?.id) this.remove();
      if (this.#removed.signal.aborted) return;
      const began = performance.now();
      this.#explain(this.#draw());
      this.#lastCost = performance.now() - began;
    };
    const longest = this.#card ? SeamlineDisplay.LOOK_AGAIN_MS : Infinity;
    const pause = Math.min(Math.max(30, 10 * this.#lastCost), longest);
    if (!this.#timer) this.#timer = setTimeout(refresh, pause);
  }

  /** Paints the marks of the texts that are there. @returns {boolean} Whether any is. */
  #draw() {
    const { all, changes } = this.#anchors;
    const present = this.#anchors.look();
    if (this.#drawnFor !== `${changes} ${present}`) {
      this.#drawnFor = `${changes} ${present}`;
      this.#parts = all.map((anchor, index) => (present[index] ? anchor.parts() : []));
      for (const kind of /** @type {const} */ (["onset", "machine"])) {
        this.#marks[kind] = (this.#shown?.marks ?? []).flatMap((marks, index) =>
          present[index] ? marks[kind].flatMap((span) => all[index].ranges(span)) : [],
        );
        seamlinePaint(kind, this.#marks[kind]);
      }
    }
    // A card about no text, which says what went wrong, is always in place.
    return !all.length || present.includes(true);
  }

  /** Shows the card and the posts' verdicts, or takes them away. @param {boolean} present */
  #explain(present) {
    if (!present || !this.#shown) return this.#hide();
    const { card, badges } = this.#shown;
    if (!this.#card?.isConnected) {
      this.#card = new SeamlineCard({
        act: (type) => (type === "dismiss" ? this.#on.dismiss() : this.#on.openPanel()),
        reveal: this.#on.reveal,
        fold: this.#place,
      });
    }
    if (badges.length && !this.#badges?.isConnected)
      this.#badges = new SeamlineBadges(badges, this.#on.openPanel);
    const onset = badges.length ? undefined : this.#marks.onset[0];
    this.#covered &&= Boolean(onset && !seamlineInSight(onset));
    const hidden = onset && (this.#covered || seamlineIsCutOff(onset));
    const warnings = [...(card.warnings ?? []), ...(hidden ? [SeamlineDisplay.HIDDEN] : [])];
    this.#card.show({ ...card, warnings });
    this.#listen(seamlineView());
    this.#place();
  }

  /** In every frame that can be reached, since the focus may be in any. @param {Window} view */
  #listen(view) {
    const options = { capture: true, signal: this.#removed.signal };
    view.addEventListener("keydown", this.#escape, options);
    for (const type of ["scroll", "resize"]) view.addEventListener(type, this.#place, options);
    for (const { contentDocument } of view.document.querySelectorAll("iframe"))
      if (contentDocument?.defaultView) this.#listen(contentDocument.defaultView);
  }

  /**
   * The page does not hear it, or it would close a dialog of its own too.
   * @param {KeyboardEvent} press
   */
  #escape = (press) => {
    if (press.key !== "Escape" || press.isComposing || !this.#card) return;
    /** @param {KeyboardEvent} event */
    const keep = (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      event.stopImmediatePropagation();
    };
    keep(press);
    press.view?.addEventListener("keyup", keep, { capture: true, once: true });
    this.#on.dismiss();
  };

  #place = () => {
    if (!this.#card) return;
    const badges = this.#badges?.place(this.#parts.map(([opening]) => opening)) ?? [];
    const parts = this.#parts.flat();
    const [onset] = this.#marks.onset;
    const first = onset && !this.#badges && !seamlineIsCutOff(onset) ? onset : parts[0];
    const block = first instanceof Range ? seamlineBlockOf(first.startContainer) : first;
    const beside = block && {
      ...seamlineOnScreen(block.getBoundingClientRect(), block),
      top: seamlineOnScreen(first.getBoundingClientRect(), block).top,
    };
    const marks = [...seamlineBoxes([...this.#marks.onset, ...this.#marks.machine]), ...badges];
    const text = seamlineBoxes(parts);
    const away = Boolean(this.#shown?.marks.length) && !seamlineAnyInSight(parts);
    this.#card.place({ view: seamlineViewBox(), marks, text, beside }, away);
  };

  #hide() {
    this.#card?.remove();
    this.#badges?.remove();
    this.#card = this.#badges = undefined;
  }

  remove() {
    if (this.#removed.signal.aborted) return;
    this.#removed.abort();
    this.#anchors.onChange = () => {};
    this.#hide();
    seamlineUnpaint();
  }
};
