// The life of a check: one for each tab, from reading its text to marking the result.

import { inUtf16 } from "../shared/offsets.js";
import { forget, loadCheck, saveCheck, saveProgress } from "../shared/records.js";
import { problemCard, progressCard, resultCard } from "../shared/wording.js";
import { Failure } from "./connection.js";
import { ask, asProblem } from "./daemon.js";
import { stopDeep } from "./deep.js";
import { call, frame } from "./pages.js";

// Progress is shown no more often than this, so that drawing it does not slow a quick check.
const PROGRESS_MS = 300;

/** @type {Map<number, {check: Check, stop: AbortController}>} */
const running = new Map();

/**
 * Replaces the tab's earlier check.
 * @param {number} tabId
 * @param {string | null} address
 * @param {(check: Check) => Promise<import("./sources.js").Source>} read
 * @param {boolean} [quotations]
 * @returns {Promise<boolean>} Whether the panel must open to show the outcome.
 */
export async function runCheck(tabId, address, read, quotations) {
  /** @type {Check} */
  const check = {
    id: crypto.randomUUID(),
    tabId,
    frameId: null,
    text: "",
    address,
    date: new Date().toISOString(),
    notes: [],
    quotations,
  };
  const stop = new AbortController();
  running.get(tabId)?.stop.abort();
  stopDeep(tabId);
  running.set(tabId, { check, stop });
  const current = () => running.get(tabId)?.check === check;
  loadCheck(tabId).then((earlier) => earlier && clearPage(earlier));
  saveCheck(check);

  try {
    Object.assign(check, await read(check));
    check.result = inUtf16(check.text, await score(check, stop.signal));
  } catch (failure) {
    check.problem = asProblem(failure);
  }
  if (!current()) return false;
  const shown = await show(check);
  if (!current()) return false;
  running.delete(tabId);
  await saveCheck(check);
  if (shown || stop.signal.aborted) return false;
  // Someone who has moved on to another page is not interrupted, only told that a result waits.
  const movedOn = check.notes.includes("page_changed");
  if (movedOn) chrome.action.setBadgeText({ tabId, text: "1" });
  return !movedOn;
}

/**
 * Checks the tab's last text again, where it lies on the page.
 * @param {number} tabId
 * @param {boolean} quotations
 */
export async function checkAgain(tabId, quotations) {
  const earlier = running.get(tabId)?.check ?? (await loadCheck(tabId));
  if (!earlier?.text) return;
  const { id, text, frameId, notes } = earlier;
  const holders = frames(earlier);
  /** @param {Check} check */
  async function read(check) {
    // The choice may be changed again before the page has answered.
    Object.assign(check, { text, frameId, notes });
    await Promise.all(holders.map((each) => call(each, "renew", id, check.id)));
    return check;
  }
  await runCheck(tabId, earlier.address, read, quotations);
}

/**
 * @param {Check} check
 * @param {AbortSignal} signal
 * @returns {Promise<Result>}
 */
async function score(check, signal) {
  /** @type {Progress | null} */
  let unshown = { stage: "starting", done: 0, total: 0 };
  const ticker = setInterval(() => {
    if (!unshown) return;
    saveProgress(check.tabId, unshown);
    showCard(check, progressCard(unshown));
    unshown = null;
  }, PROGRESS_MS);
  try {
    const answer = await Promise.race([
      ask(
        { type: "check", text: check.text, quotations: check.quotations },
        (progress) => (unshown = progress),
        signal,
      ),
      // A cancel takes effect at once, even while the daemon is still being started.
      new Promise((_, reject) =>
        signal.addEventListener("abort", () => reject(new Failure("cancelled"))),
      ),
    ]);
    return answer.result;
  } finally {
    clearInterval(ticker);
    saveProgress(check.tabId, { stage: "scoring", done: 0, total: 0 });
  }
}

/**
 * @param {Check} check
 * @returns {Promise<boolean>} Whether the page took the card.
 */
async function show(check) {
  const { id, tabId, frameId, result, problem } = check;
  if (problem?.code === "cancelled") return clearPage(check).then(() => true);
  if (!result) return Boolean(problem && (await showCard(check, problemCard(problem))));
  if (frameId !== null) {
    const sentence = result.onset && result.sentences[result.onset.sentence];
    const marks = {
      onset: result.source && sentence,
      guess: result.source ? null : sentence,
      machine: result.spans,
    };
    const [marked] = await call(frame(tabId, frameId), "mark", id, marks);
    if (!marked) unplace(check);
  }
  return showCard(check, resultCard(check, result));
}

/**
 * @param {Check} check
 * @param {Card} card
 */
async function showCard({ id, tabId }, card) {
  return (await call(frame(tabId, 0), "show", id, card)).length > 0;
}

/** Those that hold the card and the marks. @param {Check} check */
function frames({ tabId, frameId }) {
  return [...new Set([0, frameId ?? 0])].map((each) => frame(tabId, each));
}

/** @param {Check} check */
function clearPage(check) {
  return Promise.all(frames(check).map((each) => call(each, "clear", check.id)));
}

/** @param {Check} check */
function unplace(check) {
  check.frameId = null;
  check.notes = [...check.notes, "page_changed"];
}

/** @param {number} tabId */
export async function cancel(tabId) {
  if (running.has(tabId)) return running.get(tabId)?.stop.abort();
  // If the browser stopped the background in mid-check, the panel would wait for ever.
  const check = await loadCheck(tabId);
  if (check && !check.result)
    await saveCheck({ ...check, problem: asProblem(new Failure("cancelled")) });
}

/**
 * The person pressed Esc or closed the card. A finished check stays in the panel.
 * @param {number} tabId
 * @param {string} id
 */
export async function dismiss(tabId, id) {
  if (running.get(tabId)?.check.id === id) return cancel(tabId);
  const check = await loadCheck(tabId);
  if (check?.id === id) await clearPage(check);
}

/**
 * @param {number} tabId
 * @param {string} id
 */
export async function pageChanged(tabId, id) {
  const check = running.get(tabId)?.check ?? (await loadCheck(tabId));
  if (check?.id !== id || !check.result || check.frameId === null) return;
  unplace(check);
  await Promise.all([saveCheck(check), showCard(check, resultCard(check, check.result))]);
}

/**
 * @param {number} tabId
 * @param {Span} span
 */
export async function reveal(tabId, span) {
  const check = await loadCheck(tabId);
  if (!check || check.frameId === null) return;
  const [found] = await call(frame(tabId, check.frameId), "reveal", check.id, span);
  if (!found) await pageChanged(tabId, check.id);
}

/** @param {number} tabId */
export function tabClosed(tabId) {
  running.get(tabId)?.stop.abort();
  running.delete(tabId);
  stopDeep(tabId);
  forget(tabId);
}
