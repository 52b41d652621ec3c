// The life of a deep check: at most one for each tab, on the text whose result it shows.

import { chosenText, load, save } from "../shared/records.js";
import { Failure } from "./connection.js";
import { ask, asProblem } from "./daemon.js";

/** @type {Map<number, AbortController>} */
const running = new Map();

/**
 * @param {number} tabId
 * @param {boolean} install Whether the person has agreed to install what it needs first.
 */
export async function runDeep(tabId, install) {
  const check = await load("check", tabId);
  const chosen = check && chosenText(check);
  if (!chosen) return;
  stopDeep(tabId);
  const stop = new AbortController();
  running.set(tabId, stop);
  /** @param {Deep} deep */
  const tell = (deep) => stop.signal.aborted || save(tabId, { deep });
  /** @param {DaemonRequest} request */
  const send = (request) => ask(request, (progress) => tell({ progress }), stop.signal);

  tell({ progress: { stage: "starting", done: 0, total: 0 } });
  try {
    if (install) await send({ type: "install_deep" });
    const answer = await send({
      type: "deep_check",
      text: chosen.text,
      blocks: chosen.blocks,
      spans: chosen.result.spans,
      verdict: chosen.result.verdict,
      family: chosen.result.source?.family ?? null,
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
  if ((await load("deep", tabId))?.progress)
    await save(tabId, { deep: { problem: asProblem(new Failure("cancelled")) } });
}
