// Offers a deep check of the result that is shown, and shows it as it goes, in the element #deep.

import { INSTALL_OFFER, OFFER, opinion, STAGES } from "../shared/deep-wording.js";
import { chosenText, load, onRecordChanged } from "../shared/records.js";
import { problemCard } from "../shared/wording.js";
import { deepDetails } from "./deep-findings.js";
import { byId } from "./elements.js";
import { note, say, showShare } from "./findings.js";
import { tell } from "./tell.js";

export class DeepView {
  /** @type {Check | undefined} */
  #check;
  #turn = 0;
  #status = byId("deep-status", HTMLElement);
  #progress = byId("deep-progress", HTMLProgressElement);
  // One button serves throughout, and so keeps the keyboard's focus.
  #button = byId("deep-button", HTMLButtonElement);

  constructor() {
    onRecordChanged(
      (kind, tabId) => kind === "deep" && tabId === this.#check?.tabId && this.show(this.#check),
    );
  }

  /** @param {Check | undefined} check */
  async show(check) {
    const turn = ++this.#turn;
    this.#check = check;
    const { progress, dart, problem } = (check && (await load("deep", check.tabId))) ?? {};
    if (turn !== this.#turn) return;
    const result = check && chosenText(check)?.result;
    const scored = typeof result?.probability === "number";
    byId("deep", HTMLElement).hidden = !scored;
    byId("deep-report-option", HTMLElement).hidden = !dart;
    byId("deep-in-report", HTMLInputElement).checked = false;
    if (!check || !scored) return;

    const [tabId, install] = [check.tabId, problem?.code === "missing_extra"];
    say(this.#status, (dart ? opinion(dart, result) : words(progress, problem)).map(note));
    byId("deep-findings", HTMLElement).replaceChildren(...(dart ? deepDetails(dart) : []));
    this.#progress.hidden = !progress;
    const downloading = progress?.stage === "downloading" && progress.total > 0;
    showShare(this.#progress, downloading ? progress.done / progress.total : undefined);
    this.#button.hidden = Boolean(dart?.recall);
    this.#button.textContent = progress ? "Cancel" : install ? "Install and check" : "Deep check";
    this.#button.onclick = () =>
      tell(progress ? { type: "cancel_deep", tabId } : { type: "deep_check", tabId, install });
  }
}

/**
 * @param {Progress} [progress]
 * @param {Problem} [problem]
 */
function words(progress, problem) {
  if (progress) return [STAGES[progress.stage] ?? "Working…"];
  if (!problem) return OFFER;
  if (problem.code === "missing_extra") return [INSTALL_OFFER];
  const { title, notes } = problemCard(problem);
  return [`${title}.`, ...notes];
}
