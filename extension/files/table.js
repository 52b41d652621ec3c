// The table of the batch, with those that most need a look first.

import { byId, html } from "../panel/elements.js";

// An export may have a hundred thousand rows.
const ROWS_AT_A_TIME = 500;

export class Table {
  /** @type {Map<number, BatchRow>} */
  rows = new Map();
  /** @type {WeakMap<BatchRow, HTMLElement>} */
  #lines = new WeakMap();
  #body = byId("rows", HTMLElement);
  #more = byId("more", HTMLButtonElement);
  #shown = ROWS_AT_A_TIME;
  #drawing = 0;
  #onOpen;

  /** @param {(index: number) => void} onOpen */
  constructor(onOpen) {
    this.#onOpen = onOpen;
    this.#more.onclick = () => {
      this.#shown += ROWS_AT_A_TIME;
      this.draw();
    };
  }

  /** The rows' numbers, as they are listed. */
  get order() {
    const ranked = [...this.rows].sort(([i, a], [j, b]) => b.urgency - a.urgency || i - j);
    return ranked.map(([index]) => index);
  }

  clear() {
    this.rows.clear();
    this.#shown = ROWS_AT_A_TIME;
    this.draw();
  }

  /** @param {Record<string, BatchRow>} changed */
  update(changed) {
    for (const [index, row] of Object.entries(changed)) this.rows.set(Number(index), row);
    this.#drawing ||= setTimeout(() => this.draw(), 100);
  }

  /** @param {number} index */
  focus(index) {
    this.#body.querySelector(`[data-index="${index}"]`)?.querySelector("button")?.focus();
  }

  draw() {
    clearTimeout(this.#drawing);
    this.#drawing = 0;
    const focused = document.activeElement?.closest("tr")?.dataset.index;
    const listed = this.order.slice(0, this.#shown);
    this.#body.replaceChildren(...listed.map((index) => this.#line(index)));
    if (focused) this.focus(Number(focused));
    byId("results", HTMLElement).hidden = !this.rows.size;
    this.#more.hidden = this.rows.size <= this.#shown;
    this.#more.textContent = `Show more (${(this.rows.size - this.#shown).toLocaleString("en")} left)`;
  }

  /** @param {number} index */
  #line(index) {
    const row = /** @type {BatchRow} */ (this.rows.get(index));
    const line =
      this.#lines.get(row) ??
      html("tr", { "data-index": index }, [
        html("th", { scope: "row" }, [
          html("button", { type: "button" }, [row.name]),
          row.fields && html("small", {}, [row.fields]),
        ]),
        html("td", { class: row.tone }, [row.verdict]),
        html("td", { class: "share" }, [row.generated]),
        html("td", { class: "share" }, [row.unchecked]),
        html("td", {}, [row.source]),
        html("td", { class: "remarks" }, [row.notes]),
      ]);
    line.onclick = () => this.#onOpen(index);
    this.#lines.set(row, line);
    return line;
  }
}
