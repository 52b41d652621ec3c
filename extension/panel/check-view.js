// Shows one tab's check as it goes, in the elements #status, #progress, #actions and #findings.

import { checkKey, loadCheck, loadProgress, progressKey } from "../shared/records.js";
import { problemCard, progressCard, resultCard } from "../shared/wording.js";
import { byId, html } from "./elements.js";
import { details, summary } from "./findings.js";
import { saveReport } from "./report.js";
import { makeChoosable } from "./shaded-text.js";

/** @param {Ask} message */
export const tell = (message) => chrome.runtime.sendMessage(message);

export class CheckView {
  /** @type {number} */
  tabId = chrome.tabs.TAB_ID_NONE;
  #turn = 0;
  #status = byId("status", HTMLElement);
  #progress = byId("progress", HTMLProgressElement);
  #actions = byId("actions", HTMLElement);
  #findings = byId("findings", HTMLElement);
  #cancel = html("button", { type: "button" }, ["Cancel"]);
  #onShown;

  /** @param {(check: Check | undefined) => void} [onShown] */
  constructor(onShown) {
    this.#onShown = onShown;
    this.#cancel.onclick = () => tell({ type: "cancel", tabId: this.tabId });
    chrome.storage.session.onChanged.addListener((changes) => {
      if (checkKey(this.tabId) in changes || progressKey(this.tabId) in changes) this.#render();
    });
  }

  /** @param {number} tabId */
  follow(tabId) {
    this.tabId = tabId;
    return this.#render();
  }

  async #render() {
    const turn = ++this.#turn;
    const [check, progress] = await Promise.all([loadCheck(this.tabId), loadProgress(this.tabId)]);
    if (turn !== this.#turn) return;
    byId("check", HTMLElement).hidden = !check;
    this.#progress.hidden = Boolean(check?.result || check?.problem);
    this.#findings.replaceChildren();
    if (check?.result) this.#showResult(check, check.result);
    else if (check?.problem) {
      this.#say(summary(problemCard(check.problem)));
      this.#actions.replaceChildren();
    } else if (check) this.#showProgress(progress ?? { stage: "scoring", done: 0, total: 0 });
    this.#onShown?.(check);
  }

  /** @param {Progress} progress */
  #showProgress(progress) {
    const card = progressCard(progress);
    this.#say(summary(card));
    if (typeof card.progress === "number") this.#progress.value = card.progress;
    else this.#progress.removeAttribute("value");
    // Putting it in again would take the keyboard's focus from it.
    if (!this.#cancel.isConnected) this.#actions.replaceChildren(this.#cancel);
  }

  /**
   * @param {Check} check
   * @param {Result} result
   */
  #showResult(check, result) {
    this.#say(summary(resultCard(check, result)));
    const save = html("button", { type: "button" }, ["Save report"]);
    save.onclick = () => saveReport(check, result);
    const from = check.address ? URL.parse(check.address)?.host || "this page" : "pasted text";
    this.#actions.replaceChildren(html("span", { class: "note" }, [`From ${from}`]), save);
    this.#findings.replaceChildren(...details(check, result));
    const text = this.#findings.querySelector(".text");
    if (check.frameId === null || !(text instanceof HTMLElement)) return;
    makeChoosable(text, (index) =>
      tell({ type: "reveal", tabId: check.tabId, span: result.sentences[index] }),
    );
  }

  /** A screen reader announces every change here, so the same words are not set twice. @param {HTMLElement[]} parts */
  #say(parts) {
    if (parts.map((part) => part.textContent).join("") !== this.#status.textContent)
      this.#status.replaceChildren(...parts);
  }
}
