// What the background can ask of a frame. Every call names its check, so an answer that arrives
// after a navigation or a newer check finds nothing to mark.

/* global seamlineSelection, seamlineFocused, seamlineArticle, seamlineRead, seamlineRanges,
   seamlineIntact, seamlinePaint, seamlineUnpaint, SeamlineCard */
/* exported seamline */

/**
 * @typedef {object} Shown
 * @property {string} id
 * @property {Piece[]} pieces
 * @property {AbortController} cleared
 * @property {Range[]} anchor What the card stands beside.
 * @property {InstanceType<typeof SeamlineCard>} [card]
 */

function seamlineFrame() {
  /** @type {Shown | undefined} */
  let shown;

  /** @param {Ask} message */
  const tell = (message) => chrome.runtime.sendMessage(message).catch(() => {});

  /** @param {string} id */
  function clear(id) {
    if (shown?.id !== id) return;
    seamlineUnpaint();
    shown.cleared.abort();
    shown.card?.remove();
    shown.card = undefined;
  }

  /** @param {string} id */
  function dismiss(id) {
    clear(id);
    tell({ type: "dismiss", id });
  }

  /** @param {string} id */
  function begin(id) {
    if (shown) clear(shown.id);
    shown = { id, pieces: [], cleared: new AbortController(), anchor: [] };
    const options = { capture: true, signal: shown.cleared.signal };
    addEventListener("keydown", ({ key }) => key === "Escape" && dismiss(id), options);
  }

  /** @param {string} id */
  const showing = (id) => (shown?.id === id && !shown.cleared.signal.aborted ? shown : undefined);

  /** A text field's selection is not in the DOM, so it can be read but not marked. */
  function selectedInField() {
    const field = seamlineFocused();
    const isField =
      field instanceof HTMLTextAreaElement ||
      (field instanceof HTMLInputElement && field.type !== "password");
    return isField ? field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0) : "";
  }

  /** A frame keeps its selection after the person has moved on to another. */
  function isFocused() {
    if (seamlineFocused() instanceof HTMLIFrameElement) return false;
    const holder = window.frameElement;
    return holder
      ? holder.matches(":focus") || holder.ownerDocument.activeElement === holder
      : window === top || document.hasFocus();
  }

  /** @returns {Reading["obstacle"]} */
  function obstacle() {
    if (document.contentType === "application/pdf") return "pdf";
    const drawn = [...document.querySelectorAll("canvas")].some(
      ({ clientWidth, clientHeight }) =>
        clientWidth * clientHeight > (innerWidth * innerHeight) / 4,
    );
    if (drawn) return "canvas";
    const focused = seamlineFocused();
    return focused instanceof HTMLIFrameElement && !focused.contentDocument ? "frame" : null;
  }

  /** Takes the marks off as soon as the text under them changes. @param {Shown} marked */
  function watch({ id, pieces, cleared }) {
    const observer = new MutationObserver(() => {
      if (seamlineIntact(pieces) && painted.every(([range, text]) => range.toString() === text))
        return;
      observer.disconnect();
      seamlineUnpaint();
      pieces.length = 0;
      tell({ type: "page_changed", id });
    });
    const ranges = seamlineRanges(pieces, { start: 0, end: Infinity });
    const painted = ranges.map((range) => /** @type {const} */ ([range, range.toString()]));
    for (const root of new Set([document, ...pieces.map(({ node }) => node.getRootNode())])) {
      observer.observe(root, { subtree: true, childList: true, characterData: true });
    }
    cleared.signal.addEventListener("abort", () => observer.disconnect());
  }

  /** @param {Range} range @param {boolean} always */
  function scrollTo(range, always) {
    const { top, bottom } = range.getBoundingClientRect();
    if (!always && top >= 0 && bottom <= innerHeight) return;
    range.startContainer.parentElement?.scrollIntoView({ block: "center", behavior: "instant" });
    // The sentence may lie far from the middle of a very long paragraph.
    for (let box = range.startContainer.parentElement; box; box = box.parentElement) {
      const page = box === document.scrollingElement;
      const view = page ? { top: 0, height: innerHeight } : box.getBoundingClientRect();
      if (!page && !/auto|scroll/.test(getComputedStyle(box).overflowY)) continue;
      box.scrollBy({
        top: range.getBoundingClientRect().top - view.top - view.height / 3,
        behavior: "instant",
      });
    }
  }

  function locate() {
    const [first] = shown?.anchor ?? [];
    let block = first?.startContainer.isConnected ? first.startContainer.parentElement : null;
    while (block?.parentElement && getComputedStyle(block).display.startsWith("inline"))
      block = block.parentElement;
    if (block) return { at: first.getBoundingClientRect(), column: block.getBoundingClientRect() };
    // The text is in a field or in another frame, and the card stands beside that.
    const holder = seamlineFocused();
    const box = holder?.matches("iframe, textarea, input") && holder.getBoundingClientRect();
    return box ? { at: box, column: box } : null;
  }

  return {
    begin,
    clear,

    /**
     * Hands the text that one check read to the next.
     * @param {string} earlier
     * @param {string} id
     */
    renew(earlier, id) {
      if (shown?.id !== earlier) return;
      const { pieces, anchor } = shown;
      begin(id);
      Object.assign(shown, { pieces, anchor });
    },

    hasSelection: () =>
      isFocused() && Boolean(selectedInField() || getSelection()?.toString().trim()),

    /**
     * @param {string} id
     * @param {Scope} scope
     * @returns {Reading}
     */
    read(id, scope) {
      begin(id);
      const focused = isFocused();
      const inField = scope === "selection" && selectedInField();
      if (inField) return { text: inField, focused, obstacle: "field" };
      const extent = scope === "page" ? seamlineArticle() : seamlineSelection();
      const { text, pieces } = extent ? seamlineRead(extent) : { text: "", pieces: [] };
      Object.assign(shown ?? {}, {
        pieces,
        anchor: seamlineRanges(pieces, { start: 0, end: pieces[0]?.at + 1 }),
      });
      return { text, focused, obstacle: text.trim() ? null : obstacle() };
    },

    /**
     * @param {string} id
     * @param {Marks} marks
     * @returns {boolean} False if the text is no longer there to mark.
     */
    mark(id, { onset, guess, machine }) {
      const here = showing(id);
      if (!here || !seamlineIntact(here.pieces)) return false;
      /** @param {Span | null} span */
      const ranges = (span) => (span ? seamlineRanges(here.pieces, span) : []);
      const after = machine.map(({ start, end }) => ({
        start: Math.max(start, onset?.end ?? 0),
        end,
      }));
      seamlinePaint("machine", after.filter(({ start, end }) => start < end).flatMap(ranges));
      seamlinePaint("onset", ranges(onset));
      seamlinePaint("guess", ranges(guess));
      if (onset || guess) {
        here.anchor = ranges(onset ?? guess);
        // The selection is painted over the marks, and would hide them.
        const selection = getSelection();
        const stillThere = here.anchor.some(
          (range) =>
            selection?.containsNode(range.startContainer, true) ||
            range.startContainer.getRootNode() !== document,
        );
        if (selection?.rangeCount && stillThere) selection.collapseToEnd();
        if (here.anchor.length) scrollTo(here.anchor[0], false);
      }
      watch(here);
      return true;
    },

    /**
     * @param {string} id
     * @param {Card} card
     * @returns {boolean} False if this page knows nothing of the check.
     */
    show(id, card) {
      const here = showing(id);
      if (here) {
        here.card ??= new SeamlineCard(
          (type) => (type === "dismiss" ? dismiss(id) : tell({ type })),
          locate,
        );
        here.card.show(card);
      }
      return shown?.id === id;
    },

    /**
     * @param {string} id
     * @param {Span} span
     */
    reveal(id, span) {
      if (shown?.id !== id || !shown.pieces.length || !seamlineIntact(shown.pieces)) return false;
      const ranges = seamlineRanges(shown.pieces, span);
      seamlinePaint("focus", ranges);
      if (ranges.length) scrollTo(ranges[0], true);
      const painted = CSS.highlights.get("seamline-focus");
      setTimeout(
        () => CSS.highlights.get("seamline-focus") === painted && seamlineUnpaint(["focus"]),
        2000,
      );
      return true;
    },
  };
}

/** @type {ReturnType<typeof seamlineFrame>} */
var seamline;
seamline ??= seamlineFrame();
