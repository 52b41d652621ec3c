// Shows one row's own report, so that the teacher sees just what its writer would be handed.
// It is in a frame that can run no script.

import { byId } from "../panel/elements.js";

/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

export class Viewer {
  #dialog = byId("viewer", HTMLDialogElement);
  #frame = byId("report", HTMLIFrameElement);
  #previous = byId("previous", HTMLButtonElement);
  #next = byId("next", HTMLButtonElement);
  /** Fixed while it is open, since rows that finish meanwhile change the table's order. */
  #order = [0];
  #place = 0;
  #report;

  /**
   * @param {(index: number) => Promise<File | undefined>} report
   * @param {(index: number) => void} onSave
   * @param {(index: number) => void} onClosed
   */
  constructor(report, onSave, onClosed) {
    this.#report = report;
    this.#previous.onclick = () => this.#go(this.#place - 1);
    this.#next.onclick = () => this.#go(this.#place + 1);
    byId("save-one", HTMLButtonElement).onclick = () => onSave(this.#index);
    byId("close", HTMLButtonElement).onclick = () => this.#dialog.close();
    this.#dialog.onclose = () => onClosed(this.#index);
    this.#dialog.onkeydown = (event) => this.#onKey(event);
    this.#frame.onload = () => this.#takeOverFrame();
  }

  get #index() {
    return this.#order[this.#place];
  }

  /**
   * @param {number[]} order
   * @param {number} index
   */
  open(order, index) {
    this.#order = order;
    this.#dialog.showModal();
    return this.#go(order.indexOf(index));
  }

  /** @param {number} index */
  refreshIfShowing(index) {
    if (this.#dialog.open && index === this.#index) this.#go(this.#place);
  }

  /** @param {number} place */
  async #go(place) {
    if (place < 0 || place >= this.#order.length) return;
    this.#place = place;
    // The last writer's report must not stand under the next one's number.
    this.#frame.style.visibility = "hidden";
    this.#previous.ariaDisabled = String(place === 0);
    this.#next.ariaDisabled = String(place === this.#order.length - 1);
    byId("place", HTMLElement).textContent = `${place + 1} of ${this.#order.length}`;
    this.#next.focus();
    const markup = await (await this.#report(this.#index))?.text();
    if (markup === undefined) this.#dialog.close();
    else if (place === this.#place) this.#frame.srcdoc = markup;
  }

  #takeOverFrame() {
    const inner = this.#frame.contentDocument;
    this.#frame.style.visibility = "";
    // So that the up and down keys scroll the report.
    if (this.#dialog.open) this.#frame.contentWindow?.focus();
    inner?.addEventListener("keydown", (event) => this.#onKey(event));
    for (const link of inner?.querySelectorAll("a") ?? []) {
      // In such a frame, a link to a passage would lead to this page's address.
      link.addEventListener("click", (event) => {
        event.preventDefault();
        inner?.getElementById(link.hash.slice(1))?.scrollIntoView();
      });
    }
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (event.key === "Escape") this.#dialog.close();
    else if (event.key in STEPS) this.#go(this.#place + STEPS[event.key]);
    else return;
    event.preventDefault();
  }
}
