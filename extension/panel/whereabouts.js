// Asks the page about the text of a result. The answer is never stored, so it cannot grow stale.

import { exportAddress } from "../background/google-docs.js";
import { call, frame } from "../shared/pages.js";

/**
 * Whether the tab no longer shows the text, or the post that is chosen.
 * @param {Check} check
 */
export async function isAboutAnEarlierPage({ id, tabId, frameId, address, chosen }) {
  if (address === null) return false;
  if (frameId === null) {
    // The address is all that there is to go by. A document's changes as the cursor moves.
    const now = (await chrome.tabs.get(tabId).catch(() => undefined))?.url;
    return (exportAddress(now) ?? now) !== (exportAddress(address) ?? address);
  }
  const [answer] = await call(frame(tabId, frameId), "present", id);
  return !(chosen === undefined ? answer?.value.includes(true) : answer?.value[chosen]);
}

/**
 * @param {Check} check
 * @param {Span} span
 * @param {number} [post]
 * @returns {Promise<boolean>} Whether the page could bring it into view.
 */
export async function revealOnPage({ id, tabId, frameId, chosen }, { start, end }, post = chosen) {
  if (frameId === null) return false;
  return (await call(frame(tabId, frameId), "reveal", id, post ?? 0, { start, end })).length > 0;
}
