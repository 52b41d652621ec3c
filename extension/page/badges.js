// The small verdict on each post of a thread.

/* global seamlineBlockOf, seamlineBoxes, seamlineElement, seamlineInSight, seamlineOnScreen,
   seamlineOverlay, seamlineUnzoom, seamlineView, seamlineViewBox */
/* exported SeamlineBadges */

var SeamlineBadges = class {
  static css = `
    [popover] { width: 0; height: 0; padding: 0; border: 0; overflow: visible; box-shadow: none; }
    button { position: fixed; padding: 0 8px; border: 1px solid var(--line); border-radius: 9px; background: var(--paper); color: var(--soft); font: 600 11px/16px system-ui, sans-serif; white-space: nowrap; cursor: pointer; translate: -100% -100%; }
    .machine { border-color: var(--machine); color: var(--machine); }
    .human { color: var(--human); }`;

  #buttons;
  #layer;
  #host;

  /**
   * @param {Badge[]} badges
   * @param {(post: number) => void} choose
   */
  constructor(badges, choose) {
    this.#buttons = badges.map(({ post, tone, headline }, index) => {
      const name = `${post}. ${headline}`;
      const attributes = { type: "button", class: tone, title: name, "aria-label": name };
      const button = seamlineElement("button", attributes, headline);
      button.onclick = () => choose(index);
      return button;
    });
    this.#layer = seamlineElement("div", { lang: "en" }, ...this.#buttons);
    const page = seamlineView().document;
    this.#host = seamlineOverlay("seamline-posts", SeamlineBadges.css, this.#layer, page);
  }

  get isConnected() {
    return this.#host.isConnected;
  }

  /**
   * Each stands just above its post's first line, at the far end from the writer's name.
   * @param {(Range | Element | undefined)[]} openings The first paragraph of each post that is there.
   * @returns {Box[]} Where they are.
   */
  place(openings) {
    seamlineUnzoom(this.#layer);
    const view = seamlineViewBox();
    const corners = openings.map((opening) => {
      if (!(opening instanceof Range)) return null;
      const [line] = seamlineBoxes([opening]);
      if (!line || !seamlineInSight(opening)) return null;
      const block = seamlineBlockOf(opening.startContainer);
      const { right } = seamlineOnScreen(block.getBoundingClientRect(), block);
      return { left: `${Math.min(right, view.right - 4)}px`, top: `${line.top - 2}px` };
    });
    for (const [index, button] of this.#buttons.entries()) {
      button.hidden = !corners[index];
      Object.assign(button.style, corners[index]);
    }
    return this.#buttons.flatMap((button) => (button.hidden ? [] : button.getBoundingClientRect()));
  }

  remove() {
    this.#host.remove();
  }
};
