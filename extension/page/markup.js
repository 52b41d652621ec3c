// Writes what a page shows as bare markup, in which the daemon finds the article or the posts, and
// traces the texts that it finds back to the page.

/* global seamlineChildren, seamlineHolder, seamlineInOrder, seamlineIsBlock, seamlineIsInvisible,
   seamlineIsUnread, seamlineLetters, seamlineLettersOf, seamlineReadAll, seamlineSlice */
/* exported SeamlineMarkup */

var SeamlineMarkup = class {
  static ATTRIBUTES = "class id role itemprop itemtype aria-modal rel name href".split(" ");

  markup = "";
  /** @type {Element[]} In the order that they open, by which the daemon names them. */
  #elements = [];
  #pieces;
  #held;
  /** A page may hide its whole body until a script has run, which a saved page's never does. */
  #heldBack = seamlineIsInvisible(getComputedStyle(document.body ?? document.documentElement));

  /** @param {Element} top */
  constructor(top) {
    const [html, body] = [document.documentElement, document.body ?? document.documentElement];
    const style = getComputedStyle(body);
    this.#open(html, "html", this.#style(html, getComputedStyle(html)));
    this.#open(body, "body", this.#style(body, style));
    const whole = top === html || top === body;
    for (const node of whole ? seamlineChildren(body) : [top]) this.#write(node, style);
    this.#pieces = seamlineReadAll(top);
    this.#held = Map.groupBy(this.#pieces, ({ node }) => seamlineHolder(node));
  }

  /**
   * @param {Node} node
   * @param {CSSStyleDeclaration} around
   */
  #write(node, around) {
    if (node instanceof Text && !this.#isInvisible(around)) this.#writeText(node.data);
    if (!(node instanceof Element)) return;
    const [tag, style] = [node.localName, getComputedStyle(node)];
    const unread = seamlineIsUnread(node, style);
    if ((unread || this.#isInvisible(style)) && node.matches("span, font")) {
      // Words hidden in a sentence may be a disguise, which the daemon reports.
      this.#open(node, tag, " hidden");
      this.#writeText(node.textContent ?? "");
    } else if (unread) return;
    else {
      if (seamlineIsBlock(node, style)) this.markup += " ";
      this.#open(node, tag, this.#style(node, style, around));
      for (const child of seamlineChildren(node)) this.#write(child, style);
    }
    if (tag !== "br") this.markup += `</${tag}>`;
  }

  /** @param {CSSStyleDeclaration} style */
  #isInvisible(style) {
    return !this.#heldBack && seamlineIsInvisible(style);
  }

  /**
   * What tells the daemon of kept line breaks, and of letters too small or too white to be seen.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {CSSStyleDeclaration} [around]
   */
  #style(element, style, around) {
    const own = element.getAttribute("style") ?? "";
    const keepsLines =
      style.whiteSpaceCollapse !== "collapse" &&
      style.whiteSpaceCollapse !== around?.whiteSpaceCollapse;
    const rules = [
      keepsLines && "white-space:pre",
      own.includes("font-size") && `font-size:${style.fontSize}`,
      own.includes("color") && `color:${style.color}`,
      this.#isTinted(style) && "background:gray",
    ].filter(Boolean);
    return rules.length ? ` style="${rules.join(";")}"` : "";
  }

  /** @param {CSSStyleDeclaration} style */
  #isTinted({ backgroundColor, backgroundImage, colorScheme }) {
    const plain = ["rgba(0, 0, 0, 0)", "rgb(255, 255, 255)"].includes(backgroundColor);
    return !plain || backgroundImage !== "none" || colorScheme.includes("dark");
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @param {string} more Further attributes.
   */
  #open(element, tag, more) {
    this.#elements.push(element);
    const attributes = SeamlineMarkup.ATTRIBUTES.map((name) => {
      // Of an address, only whether it leads to another page matters.
      const value = element.getAttribute(name)?.slice(0, name === "href" ? 16 : 200);
      return value === undefined ? "" : ` ${name}="${value.replace(/["&]/g, " ")}"`;
    });
    this.markup += `<${tag}${attributes.join("")}${more}>`;
  }

  /** @param {string} text */
  #writeText(text) {
    this.markup += text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  }

  /**
   * @param {PageText} found
   * @returns {Piece[]} None, unless all of it can be traced.
   */
  trace({ text, blocks }) {
    const characters = [...text];
    /** @type {Piece[]} */
    const traced = [];
    let [at, passed] = [0, 0];
    for (const { start, end, role, elements } of blocks) {
      const letters = seamlineLetters(characters.slice(start, end).join(""));
      // A list's marker is not on the page.
      const wanted = letters.replace(/^-/, "");
      at += letters.length;
      if (role === "hidden" || !wanted) continue;
      const own = elements.flatMap((number) => this.#held.get(this.#elements[number]) ?? []);
      own.sort((a, b) => a.at - b.at);
      // The daemon's parser closes some elements early, and so gives their text to others.
      const match = this.#find(wanted, own, passed) ?? this.#find(wanted, this.#pieces, passed);
      if (!match) return [];
      traced.push(...seamlineInOrder(match.pieces, at - wanted.length));
      passed = match.end;
    }
    return traced;
  }

  /**
   * @param {string} wanted
   * @param {Piece[]} among
   * @param {number} passed How many of the page's letters the blocks before have used up.
   */
  #find(wanted, among, passed) {
    const left = among.filter(({ at, letters }) => at + letters.length > passed);
    const apart = left.map((piece, index) => {
      const before = left[index - 1];
      return { ...piece, joined: piece.joined && before?.at + before?.letters.length === piece.at };
    });
    const pieces = seamlineInOrder(apart);
    const letters = seamlineLettersOf(pieces);
    const start = letters.indexOf(wanted, passed - (left[0]?.at ?? 0));
    if (start < 0) return null;
    const end = start + wanted.length;
    const last = pieces.findLastIndex(({ at }) => at < end);
    return {
      pieces: seamlineSlice(pieces, start, end),
      end: left[last].at + end - pieces[last].at,
    };
  }
};
