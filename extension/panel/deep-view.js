// Offers a deep check of a tab's result, and shows it as it goes, in the element #deep.

import { INSTALL_OFFER, OFFER, STAGES } from "../shared/deep-wording.js";
import { deepKey, loadDeep } from "../shared/records.js";
import { problemCard } from "../shared/wording.js";
import { tell } from "./check-view.js";
import { deepDetails, deepOpinion } from "./deep-findings.js";
import { byId } from "./elements.js";
import { note } from "./findings.js";

export class DeepView {
  /** @type {Check | undefined} */
  #check;
  #turn = 0;
  #status = byId("deep-status", HTMLElement);
  #progress = byId("deep-progress", HTMLProgressElement);
  // One button serves throughout, and so keeps the keyboard's focus.
  #button = byId("deep-button", HTMLButtonElement);

  constructor() {
    chrome.storage.session.onChanged.addListener((changes) => {
      if (this.#check && deepKey(this.#check.tabId) in changes) this.show(this.#check);
    });
  }

  /** @param {Check | undefined} check */
  async show(check) {
    const turn = ++this.#turn;
    this.#check = check;
    const stored = check && (await loadDeep(check.tabId));
    if (turn !== this.#turn) return;
    const scored = typeof check?.result?.probability === "number";
    byId("deep", HTMLElement).hidden = !scored;
    if (!scored || !check.result) return;

    const { progress, dart, problem } = stored?.checkId === check.id ? stored : {};
    const [tabId, install] = [check.tabId, problem?.code === "missing_extra"];
    this.#say(dart ? deepOpinion(dart, check.result) : words(progress, problem).map(note));
    byId("deep-findings", HTMLElement).replaceChildren(...(dart ? deepDetails(dart) : []));
    this.#progress.hidden = !progress;
    if (progress?.stage === "downloading") this.#progress.value = progress.done / progress.total;
    else this.#progress.removeAttribute("value");
    this.#button.hidden = Boolean(dart && !dart.reason);
    this.#button.textContent = progress ? "Cancel" : install ? "Install and check" : "Deep check";
    this.#button.onclick = () =>
      tell(progress ? { type: "cancel_deep", tabId } : { type: "deep_check", tabId, install });
  }

  /** A screen reader announces every change here. @param {HTMLElement[]} parts */
  #say(parts) {
    if (parts.map((part) => part.textContent).join("") !== this.#status.textContent)
      this.#status.replaceChildren(...parts);
  }
}

/**
 * @param {Progress} [progress]
 * @param {Problem} [problem]
 */
function words(progress, problem) {
  if (progress) return [STAGES[progress.stage] ?? "Working…"];
  if (!problem) return [OFFER];
  if (problem.code === "missing_extra") return [INSTALL_OFFER];
  const { title, notes } = problemCard(problem);
  return [`${title}.`, ...notes];
}
