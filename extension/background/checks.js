// The life of a check: one for each tab, from reading its text to showing the result.

import { call, frame, inject } from "../shared/pages.js";
import { forget, load, save } from "../shared/records.js";
import { problemCard, progressCard } from "../shared/wording.js";
import { Failure } from "./connection.js";
import { ask, asProblem } from "./daemon.js";
import { stopDeep } from "./deep.js";
import { cardAlone, shownResult } from "./shown.js";

// Progress is shown no more often than this, so that drawing it does not slow a quick check.
const PROGRESS_MS = 300;

/** @typedef {(request: DaemonRequest, instead?: Progress) => Promise<DaemonMessage>} Request */
/** @typedef {(check: Check, request: Request) => Promise<unknown>} Read */

/** @type {Map<number, {check: Check, stop: AbortController}>} */
const running = new Map();

/**
 * Only a result replaces the tab's last result.
 * @param {number} tabId
 * @param {Partial<Check>} known
 * @param {Read} [read] Fills in the check's text, if that is not known.
 * @returns {Promise<boolean>} Whether the panel must open to show the outcome.
 */
export async function runCheck(tabId, known, read) {
  /** @type {Check} */
  const check = {
    id: crypto.randomUUID(),
    tabId,
    frameId: null,
    text: "",
    title: "",
    address: null,
    notes: [],
    ...known,
    date: new Date().toISOString(),
  };
  const [stop, replaced] = [new AbortController(), running.get(tabId)];
  replaced?.stop.abort();
  if (replaced && replaced.check.id !== check.id) clearPage(replaced.check);
  running.set(tabId, { check, stop });
  const current = () => running.get(tabId)?.check === check;

  const problem = await withProgress(check, stop.signal, async (request) => {
    await read?.(check, request);
    await score(check, request);
  }).catch(asProblem);
  if (!current()) return false;
  const shown = await (problem ? showProblem(check, problem) : show(check, shownResult(check)));
  const earlier = await load("check", tabId);
  if (!current()) return false;
  running.delete(tabId);
  if (problem) {
    await save(tabId, { attempt: { problem } });
    return !shown;
  }
  stopDeep(tabId);
  if (earlier && earlier.id !== check.id) await clearPage(earlier);
  await save(tabId, { check, attempt: null, deep: null });
  // Someone who has moved on to another page is not interrupted, only told that a result waits.
  if (!shown && check.frameId !== null) chrome.action.setBadgeText({ tabId, text: "1" });
  return check.frameId === null;
}

/**
 * Checks the tab's last text again, where it lies on the page.
 * @param {number} tabId
 * @param {boolean} quotations
 */
export async function checkAgain(tabId, quotations) {
  const earlier = await load("check", tabId);
  if (!earlier) return;
  await runCheck(tabId, { ...earlier, quotations }, async ({ id, frameId }) => {
    if (frameId !== null) await call(frame(tabId, frameId), "renew", id);
  });
}

/**
 * @param {Check} check
 * @param {AbortSignal} signal
 * @param {(request: Request) => Promise<void>} work
 */
async function withProgress(check, signal, work) {
  /** @type {Progress | null} */
  let unshown = { stage: "starting", done: 0, total: 0 };
  save(check.tabId, { attempt: { progress: { stage: "scoring", done: 0, total: 0 } } });
  const ticker = setInterval(() => {
    if (!unshown || signal.aborted) return;
    save(check.tabId, { attempt: { progress: unshown } });
    show(check, cardAlone(progressCard(unshown)));
    unshown = null;
  }, PROGRESS_MS);
  try {
    await work((request, instead) => {
      unshown = instead ?? unshown;
      /** @param {Progress} progress */
      const note = (progress) => {
        const routine = progress.stage === "queued" || progress.stage === "scoring";
        unshown = (routine && instead) || progress;
      };
      return ask(request, note, signal);
    });
  } finally {
    clearInterval(ticker);
  }
}

/**
 * @param {Check} check
 * @param {Request} request
 */
async function score(check, request) {
  const { posts, quotations } = check;
  for (const [done, writing] of (posts ?? [check]).entries()) {
    const answer = await request(
      { type: "check", text: writing.text, blocks: writing.blocks, quotations },
      posts && { stage: "posts", done, total: posts.length },
    );
    // A daemon from before an upgrade may still be running.
    if (answer.type !== "result" || !answer.summary) throw new Failure("unsupported_version");
    Object.assign(writing, { result: answer.result, summary: answer.summary });
  }
}

/**
 * @param {Check} check
 * @param {Shown} shown
 * @returns {Promise<boolean>} Whether the page has the check's text, and so shows this.
 */
async function show({ id, tabId, frameId }, shown) {
  return frameId !== null && (await call(frame(tabId, frameId), "show", id, shown)).length > 0;
}

/**
 * @param {Check} check
 * @param {Problem} problem
 */
async function showProblem(check, problem) {
  if (problem.code === "cancelled") return clearPage(check).then(() => true);
  const shown = cardAlone(problemCard(problem));
  if (check.frameId !== null) return show(check, shown);
  // A card about no text is for someone who has just tried to check a selection.
  if (!["nothing_selected", "canvas", "no_access"].includes(problem.code)) return false;
  await inject(frame(check.tabId, 0));
  await call(frame(check.tabId, 0), "read", check.id, "nothing");
  return show({ ...check, frameId: 0 }, shown);
}

/** @param {Check} check */
function clearPage({ id, tabId, frameId }) {
  return call(frame(tabId, frameId ?? 0), "clear", id);
}

/** @param {number} tabId */
export async function cancel(tabId) {
  if (running.has(tabId)) return running.get(tabId)?.stop.abort();
  // If the browser stopped the background in mid-check, the panel would wait for ever.
  if ((await load("attempt", tabId))?.progress)
    await save(tabId, { attempt: { problem: asProblem(new Failure("cancelled")) } });
}

/**
 * The person pressed Esc or closed the card. A finished check stays in the panel.
 * @param {number} tabId
 * @param {string} [id] Without it, whichever check the tab has.
 */
export async function dismiss(tabId, id) {
  const run = running.get(tabId);
  if (run && (id ?? run.check.id) === run.check.id) return run.stop.abort();
  if (id) return;
  const frames = new Set([0, (await load("check", tabId))?.frameId ?? 0]);
  await Promise.all([...frames].map((each) => call(frame(tabId, each), "clear")));
}

/**
 * @param {number} tabId
 * @param {number} [post] Without it, the panel lists them all.
 */
export async function choosePost(tabId, post) {
  const check = await load("check", tabId);
  if (!check?.posts || check.chosen === post) return;
  stopDeep(tabId);
  await save(tabId, { check: { ...check, chosen: post }, deep: null });
}

/** @param {number} tabId */
export function tabClosed(tabId) {
  running.get(tabId)?.stop.abort();
  running.delete(tabId);
  stopDeep(tabId);
  forget(tabId);
}
