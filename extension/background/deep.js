// The life of a deep check: at most one for each tab, on that tab's finished check.

import { inCodePoints } from "../shared/offsets.js";
import { loadCheck, loadDeep, saveDeep } from "../shared/records.js";
import { Failure } from "./connection.js";
import { ask, asProblem } from "./daemon.js";

/** @type {Map<number, AbortController>} */
const running = new Map();

/**
 * @param {number} tabId
 * @param {boolean} install Whether the person has agreed to install what it needs first.
 */
export async function runDeep(tabId, install) {
  const check = await loadCheck(tabId);
  if (!check?.result) return;
  stopDeep(tabId);
  const stop = new AbortController();
  running.set(tabId, stop);
  /** @param {Omit<Deep, "checkId">} state */
  const tell = (state) => stop.signal.aborted || saveDeep(tabId, { checkId: check.id, ...state });
  /** @param {DaemonRequest} request */
  const send = (request) => ask(request, (progress) => tell({ progress }), stop.signal);

  tell({ progress: { stage: "starting", done: 0, total: 0 } });
  try {
    if (install) await send({ type: "install_deep" });
    const spans = check.result.spans.map((span) => inCodePoints(check.text, span));
    const answer = await send({
      type: "deep_check",
      text: check.text,
      spans,
      quotations: check.quotations,
    });
    if (answer.type === "dart") await tell({ dart: answer.dart });
  } catch (failure) {
    await tell({ problem: asProblem(failure) });
  }
  if (running.get(tabId) === stop) running.delete(tabId);
}

/** @param {number} tabId */
export function stopDeep(tabId) {
  running.get(tabId)?.abort();
  running.delete(tabId);
}

/** Even one that the browser cut off by stopping the background. @param {number} tabId */
export async function cancelDeep(tabId) {
  stopDeep(tabId);
  const deep = await loadDeep(tabId);
  if (deep?.progress)
    await saveDeep(tabId, { checkId: deep.checkId, problem: asProblem(new Failure("cancelled")) });
}
