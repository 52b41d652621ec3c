// Shows a model's download and the switch to it, in the element #switch.

import { loadSwitch, onRecordChanged } from "../shared/records.js";
import { problemCard } from "../shared/wording.js";
import { byId, html } from "./elements.js";
import { showShare } from "./findings.js";
import { tell } from "./tell.js";

/** @param {number} bytes */
export const megabytes = (bytes) => `${Math.round(bytes / 1e6).toLocaleString("en")} MB`;

export class SwitchView {
  /** @type {string | undefined} The model that is being switched to, or asked about. */
  pending;
  #box = byId("switch", HTMLElement);
  #status = html("p", { class: "note", role: "status" });
  #meter = html("progress", { "aria-label": "Progress of the download" });
  #amount = html("span", { class: "note" });
  // The same two buttons serve throughout, and so keep the keyboard's focus.
  #yes = html("button", { type: "button" });
  #no = html("button", { type: "button" });
  #onSettled;

  /** @param {() => void} onSettled Called when no switch is pending any more. */
  constructor(onSettled) {
    this.#onSettled = onSettled;
    const actions = html("div", { class: "actions" }, [this.#amount, this.#yes, this.#no]);
    this.#box.append(this.#status, this.#meter, actions);
    onRecordChanged(async (kind) => kind === "modelSwitch" && this.#show(await loadSwitch()));
    // How an earlier switch ended is old news.
    loadSwitch().then((stored) => stored?.progress && this.#show(stored));
  }

  /** A download begins only once the person has agreed to it. @param {Model} model */
  choose({ name, installed, size }) {
    this.pending = name;
    if (installed) return this.start(name);
    this.#draw(`The ${name} model needs a download of ${megabytes(size)}.`, {
      yes: ["Download", () => this.start(name)],
      no: ["Not now", () => this.#close()],
    });
  }

  /** @param {string} name */
  start(name) {
    // Browsers drop an answer that takes minutes. The outcome comes through the record.
    tell({ type: "use_model", name }).catch(() => {});
  }

  /** @param {ModelSwitch} [state] */
  #show(state) {
    if (!state) return;
    const { name, progress, problem } = state;
    this.pending = progress && name;
    if (progress?.stage === "downloading") {
      const words = `Downloading the ${name} model. You can go on checking meanwhile.`;
      this.#draw(words, { no: ["Cancel", () => tell({ type: "cancel_model" })] }, progress);
    } else if (progress) this.#draw(`Loading the ${name} model…`);
    else if (!problem) this.#draw(`Switched to the ${name} model.`);
    else if (problem.code === "cancelled") this.#draw(`The switch to ${name} was cancelled.`);
    else {
      const words = `The ${name} model could not be set up. ${problemCard(problem).notes.join(" ")}`;
      this.#draw(words, { yes: ["Try again", () => this.start(name)] });
    }
    if (!progress) this.#onSettled();
  }

  /**
   * @param {string} words
   * @param {Partial<Record<"yes" | "no", [string, () => void]>>} choices
   * @param {Progress} [download]
   */
  #draw(words, { yes, no } = {}, download) {
    this.#box.hidden = false;
    if (this.#status.textContent !== words) this.#status.textContent = words;
    for (const [button, choice] of /** @type {const} */ ([
      [this.#yes, yes],
      [this.#no, no],
    ])) {
      button.hidden = !choice;
      if (choice && button.textContent !== choice[0]) button.textContent = choice[0];
      button.onclick = choice?.[1] ?? null;
    }
    const { done = 0, total = 0 } = download ?? {};
    this.#meter.hidden = !download;
    showShare(this.#meter, total ? done / total : undefined);
    this.#amount.textContent = total ? `${megabytes(done)} of ${megabytes(total)}` : "";
  }

  #close() {
    this.#box.hidden = true;
    this.pending = undefined;
    this.#onSettled();
  }
}
