// What the background and the panel can ask of a frame. Every call names its check, so one that
// arrives after a navigation or a newer check finds nothing to show.

/* global SeamlineAnchor, SeamlineAnchors, SeamlineDisplay, SeamlineFieldAnchor, SeamlineMarkup,
   seamlineBringIntoView, seamlineCommonHolder, seamlineFocused, seamlineHolder, seamlineJoin,
   seamlineLettersOf, seamlinePaint, seamlineRead, seamlineSelection, seamlineUnpaint */
/* exported seamline */

/**
 * What a frame holds for one check.
 * @typedef {object} Held
 * @property {InstanceType<typeof SeamlineAnchors>} anchors
 * @property {Piece[]} selected
 * @property {InstanceType<typeof SeamlineMarkup>} [markup]
 * @property {InstanceType<typeof SeamlineDisplay>} [display]
 */

function seamlineFrame() {
  const FOCUS_MS = 2000;
  /** @type {Map<string, Held>} The running check, and the last one that gave a result. */
  const checks = new Map();
  let finished = "";
  let unfocus = 0;

  /** @param {Ask} message */
  const tell = (message) => chrome.runtime.sendMessage(message).catch(() => {});

  /** @param {string[]} kept */
  function forgetAllBut(...kept) {
    for (const [id, { anchors, display }] of checks) {
      if (kept.includes(id)) continue;
      display?.remove();
      anchors.release();
      checks.delete(id);
    }
  }

  function selectedField() {
    const field = seamlineFocused();
    const isField =
      field instanceof HTMLTextAreaElement ||
      (field instanceof HTMLInputElement && field.type !== "password");
    const text = isField && field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0);
    return text ? { field, text } : null;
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

  /**
   * @param {Held} held
   * @returns {Partial<Reading>}
   */
  function readSelection(held) {
    const inField = selectedField();
    if (inField) {
      held.anchors = new SeamlineAnchors([new SeamlineFieldAnchor(inField.text, inField.field)]);
      return { text: inField.text, obstacle: "field" };
    }
    const extent = seamlineSelection();
    const paragraphs = extent ? seamlineRead(extent) : [];
    if (!paragraphs.length) return { obstacle: obstacle() };
    const { text, blocks, pieces } = seamlineJoin(paragraphs);
    held.anchors = new SeamlineAnchors([new SeamlineAnchor(text, pieces)]);
    held.selected = pieces;
    // Paragraphs side by side in one element are of one post. Of others, the daemon must judge.
    if (new Set(paragraphs.map(({ block }) => seamlineHolder(block))).size > 1)
      held.markup = new SeamlineMarkup(seamlineCommonHolder(pieces));
    // Where the page says nothing of the text, its own marks count, as in a plain text file.
    return blocks.every(({ role }) => role === "prose") ? { text } : { text, blocks };
  }

  /**
   * @param {string} id
   * @param {number} index Of the text, among those of the check.
   * @param {Span} span
   * @returns {boolean} Whether the person can now see it.
   */
  function reveal(id, index, span) {
    const anchors = checks.get(id)?.anchors;
    const ranges = anchors?.look()[index] ? anchors.all[index].ranges(span) : [];
    seamlinePaint("focus", ranges);
    clearTimeout(unfocus);
    unfocus = setTimeout(() => seamlineUnpaint(["focus"]), FOCUS_MS);
    return ranges.length > 0 && seamlineBringIntoView(ranges[0]);
  }

  /** Takes one check or all off the page. Their texts can still be found. @param {string} [id] */
  function clear(id) {
    for (const [each, { display }] of checks) if (each === (id ?? each)) display?.remove();
  }

  return {
    reveal,
    clear,

    hasSelection: () =>
      isFocused() && Boolean(selectedField() || getSelection()?.toString().trim()),

    /**
     * @param {string} id
     * @param {Scope | "nothing"} scope
     * @returns {Reading}
     */
    read(id, scope) {
      forgetAllBut(finished);
      /** @type {Held} */
      const held = { anchors: new SeamlineAnchors([]), selected: [] };
      checks.set(id, held);
      if (scope === "page") held.markup = new SeamlineMarkup(document.documentElement);
      const found = scope === "selection" ? readSelection(held) : { obstacle: obstacle() };
      return { text: "", focused: isFocused(), markup: held.markup?.markup, ...found };
    },

    /**
     * @param {string} id
     * @param {PageText[]} texts What the daemon found in the markup.
     * @returns {number[]} The share of the selection that lies in each.
     */
    shares(id, texts) {
      const { markup, selected = [] } = checks.get(id) ?? {};
      return texts.map((text) => {
        const nodes = new Set(markup?.trace(text).map(({ node }) => node));
        const inside = selected.filter(({ node }) => nodes.has(node));
        return seamlineLettersOf(inside).length / seamlineLettersOf(selected).length;
      });
    },

    /**
     * Makes the check one of these texts.
     * @param {string} id
     * @param {PageText[]} texts
     * @returns {boolean} False if none can be traced back to the page.
     */
    adopt(id, texts) {
      const held = checks.get(id);
      if (!held) return false;
      const traced = texts.map((text) => held.markup?.trace(text) ?? []);
      held.anchors.release();
      held.display?.remove();
      const all = texts.map(({ text }, index) => new SeamlineAnchor(text, traced[index]));
      checks.set(id, { anchors: new SeamlineAnchors(all), selected: [] });
      return traced.some((pieces) => pieces.length > 0);
    },

    /** Lets a check be shown again, even after Esc. @param {string} id */
    renew(id) {
      clear(id);
      delete checks.get(id)?.display;
    },

    /**
     * @param {string} id
     * @param {Shown} shown
     * @returns {boolean} False if the check's text is not on this page.
     */
    show(id, shown) {
      const held = checks.get(id);
      if (!held) return false;
      if (shown.marks.length) forgetAllBut((finished = id));
      held.display ??= new SeamlineDisplay(held.anchors, {
        dismiss() {
          clear(id);
          tell({ type: "dismiss", id });
        },
        openPanel: (post) => tell({ type: "open_panel", post }),
        reveal: (span) => reveal(id, 0, span),
      });
      return held.display.show(shown);
    },

    /** Whether each of a check's texts is on the page now. @param {string} id */
    present: (id) => checks.get(id)?.anchors.look(),

    /**
     * Fetches from the page's own site, as the person who is signed in there.
     * @param {string} address
     */
    async download(address) {
      const response = await fetch(address, { signal: AbortSignal.timeout(30_000) });
      // One who may not have it is sent to a page for signing in.
      const isText = response.headers.get("Content-Type")?.startsWith("text/plain");
      return response.ok && isText ? { text: await response.text() } : null;
    },
  };
}

/** @type {ReturnType<typeof seamlineFrame>} */
var seamline;
seamline ??= seamlineFrame();
