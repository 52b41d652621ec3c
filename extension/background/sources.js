// Gets the text to check from a tab.

import { Failure } from "./connection.js";
import { call, frame, inject } from "./pages.js";

// Firefox hands over no more of a selection than this.
const BROWSER_LIMIT = 16_384;

/** @typedef {Pick<Check, "text" | "frameId" | "notes">} Source */

/**
 * @param {Check} check
 * @param {Scope} scope
 * @param {number | null} frameId Null if the text may be in any frame.
 * @param {string} [copy] The browser's own copy of the selection, which lacks its layout.
 * @returns {Promise<Source>}
 */
export async function readTab({ id, tabId }, scope, frameId, copy) {
  // The card always goes in the top frame, where there is room for it.
  const targets = (frameId === 0 ? [0] : [0, frameId]).map((each) => frame(tabId, each));
  await Promise.all(targets.map(inject));
  if (frameId) await call(targets[0], "begin", id);
  let readings = await call(frame(tabId, frameId), "read", id, scope);
  if (!readings.length && frameId === null) readings = await call(targets[0], "read", id, scope);

  const best = readings
    .filter(
      ({ value }) => value.text.trim() && (frameId !== null || scope === "page" || value.focused),
    )
    .sort((a, b) => b.value.text.length - a.value.text.length)[0];
  if (best && !best.value.obstacle)
    return { text: best.value.text, frameId: best.frameId, notes: [] };
  if (best) return { text: best.value.text, frameId: null, notes: ["not_marked"] };
  if (copy?.trim()) {
    const cut = !chrome.sidePanel && copy.length >= BROWSER_LIMIT - 1;
    return { text: copy, frameId: null, notes: cut ? ["cut_short", "not_marked"] : ["not_marked"] };
  }

  const obstacles = readings.map(({ value }) => value.obstacle);
  if (obstacles.includes("canvas")) throw new Failure("canvas");
  if (!readings.length || obstacles.includes("pdf") || obstacles.includes("frame"))
    throw new Failure("no_access");
  throw new Failure(scope === "page" ? "no_article" : "nothing_selected");
}

/** @param {number} tabId */
export async function hasSelection(tabId) {
  const everywhere = frame(tabId, null);
  await inject(everywhere);
  return (await call(everywhere, "hasSelection")).length > 0;
}

/**
 * Whether the text under a right click cannot be marked, as far as the click itself tells.
 * @param {chrome.contextMenus.OnClickData} click
 * @param {chrome.tabs.Tab | undefined} tab
 */
export function looksUnmarkable({ editable, frameUrl, pageUrl = "" }, tab) {
  const page = URL.parse(pageUrl);
  const foreignFrame =
    frameUrl && !frameUrl.startsWith("about:") && URL.parse(frameUrl)?.origin !== page?.origin;
  const closedPage =
    !page || !/^(https?|file):$/.test(page.protocol) || /\.pdf$/i.test(page.pathname);
  return Boolean(editable || foreignFrame || closedPage || (tab?.id ?? -1) < 0);
}
