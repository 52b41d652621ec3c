// A verdict belongs to its text. An anchor knows where that text is on the page now, if anywhere,
// and nothing is marked or said on a page except through one.

/* global seamlineClosest, seamlineInOrder, seamlineIntact, seamlineIsRendered, seamlineLetters,
   seamlineLettersOf, seamlineRange, seamlineReadAll, seamlineRuns, seamlineSlice, seamlineHasRoom */
/* exported SeamlineAnchor, SeamlineFieldAnchor, SeamlineAnchors */

/** @typedef {InstanceType<typeof SeamlineAnchor | typeof SeamlineFieldAnchor>} Anchor */
/** @typedef {{pieces: Piece[], letters: string}} PageLetters */

var SeamlineAnchor = class {
  /** Fewer letters than this may be anyone's. */
  static SHORTEST_QUOTE = 30;

  /** For each code point of the text, how many letters come before it. */
  #before = [0];
  #pieces;
  /** @type {{at: number, letters: string, quoted: boolean}[]} What the text is known again by. */
  #quotes;

  /**
   * @param {string} text
   * @param {Piece[]} pieces
   */
  constructor(text, pieces) {
    let count = 0;
    for (const character of text) this.#before.push((count += seamlineLetters(character).length));
    this.#pieces = pieces;
    this.#quotes = seamlineRuns(pieces).map((run) => ({
      at: run[0].at,
      letters: seamlineLettersOf(run),
      quoted: Boolean(seamlineClosest(run[0].node, "blockquote")),
    }));
  }

  /**
   * Lets go of labels, such as "5 minutes ago", which change by themselves.
   * @param {Span[]} labels
   */
  ignore(labels) {
    const spans = labels.map(({ start, end }) => [this.#before[start], this.#before[end]]);
    /** @param {{at: number, letters: string}} part */
    const matters = ({ at, letters }) =>
      !spans.some(([start, end]) => start <= at && at + letters.length <= end);
    if (!this.#quotes.some(matters)) return;
    this.#quotes = this.#quotes.filter(matters);
    this.#pieces = this.#pieces.filter(matters);
  }

  /** @param {Span} span */
  ranges({ start, end }) {
    const pieces = seamlineSlice(this.#pieces, this.#before[start], this.#before[end]);
    return seamlineRuns(pieces).map(seamlineRange);
  }

  /** @returns {(Range | Element)[]} */
  parts() {
    return seamlineRuns(this.#pieces).map(seamlineRange);
  }

  /** Whether all of the text is there, and most of it is shown. */
  isPresent() {
    const runs = seamlineRuns(this.#pieces);
    if (!runs.every(seamlineIntact)) return false;
    const shown = runs.filter(([{ node }]) => seamlineIsRendered(node));
    const most =
      seamlineLettersOf(shown.flat()).length * 2 > seamlineLettersOf(this.#pieces).length;
    return most && shown.some(([{ node }]) => seamlineHasRoom(node));
  }

  /** Moves to where the page has drawn the same text again, if it has. @param {PageLetters} page */
  findIn({ pieces, letters: page }) {
    const quotes = this.#quotes;
    const pivot = quotes.findIndex(
      ({ letters }) =>
        letters.length >= SeamlineAnchor.SHORTEST_QUOTE &&
        page.indexOf(letters) === page.lastIndexOf(letters),
    );
    if (pivot < 0) return;
    const starts = quotes.map(() => page.indexOf(quotes[pivot].letters));
    for (let i = pivot - 1; i >= 0 && starts[i + 1] >= 0; i--)
      starts[i] = page.slice(0, starts[i + 1]).lastIndexOf(quotes[i].letters);
    for (let i = pivot + 1; i < quotes.length && starts[i - 1] >= 0; i++)
      starts[i] = page.indexOf(quotes[i].letters, starts[i - 1] + quotes[i - 1].letters.length);
    if (starts.includes(-1)) return;
    const found = quotes.map(({ at, letters }, i) =>
      seamlineInOrder(seamlineSlice(pieces, starts[i], starts[i] + letters.length), at),
    );
    // A reply that quotes the text is another person's.
    if (!quotes[pivot].quoted && seamlineClosest(found[pivot][0].node, "blockquote")) return;
    this.#pieces = found.flat();
  }
};

/** A text field's contents are not in the DOM, so they can be watched but not marked. */
var SeamlineFieldAnchor = class {
  /**
   * @param {string} text
   * @param {HTMLTextAreaElement | HTMLInputElement} field
   */
  constructor(text, field) {
    this.text = text;
    this.field = field;
  }

  ignore() {}
  findIn() {}
  ranges = () => /** @type {Range[]} */ ([]);
  parts = () => [this.field];
  isPresent = () => this.field.checkVisibility() && this.field.value.includes(this.text);
};

/** Those of one check: a single text's, or one for each post. */
var SeamlineAnchors = class {
  onChange = () => {};
  /** Counts the times that the page has changed, or an anchor may have moved. */
  changes = 0;
  #searchedAt = -1;
  #observer = new MutationObserver(() => {
    this.changes++;
    this.onChange();
  });

  /** @param {Anchor[]} all */
  constructor(all) {
    this.all = all;
    this.#observe();
  }

  /** Whether each text is on the page now. */
  look() {
    const present = this.all.map((anchor) => anchor.isPresent());
    if (present.every(Boolean) || this.#searchedAt === this.changes) return present;
    this.#searchedAt = ++this.changes;
    const pieces = seamlineReadAll(document);
    const page = { pieces, letters: seamlineLettersOf(pieces) };
    for (const [index, anchor] of this.all.entries()) if (!present[index]) anchor.findIn(page);
    this.#observe();
    return this.all.map((anchor, index) => present[index] || anchor.isPresent());
  }

  #observe() {
    if (!this.all.length) return;
    const nodes = this.all
      .flatMap((anchor) => (anchor.isPresent() ? anchor.parts() : []))
      .map((part) => (part instanceof Range ? part.startContainer : part));
    const everything = { subtree: true, childList: true, characterData: true, attributes: true };
    for (const root of new Set([document, ...nodes.map((node) => node.getRootNode())]))
      this.#observer.observe(root, everything);
  }

  release() {
    this.#observer.disconnect();
  }
};
