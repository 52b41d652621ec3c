// Gets the text to check from a tab.

import { call, frame, inject } from "../shared/pages.js";
import { NOTES } from "../shared/wording.js";
import { Failure } from "./connection.js";
import { exportAddress, readDocument } from "./google-docs.js";

// Firefox hands over no more of a selection than this.
const BROWSER_LIMIT = 16_384;
// The daemon does not read a larger message.
const MOST_MARKUP_BYTES = 2_490_000;
// A page's text is in one of its largest frames, and the others are advertisements and widgets.
const MOST_FRAMES = 3;
// A selection with more than this share outside the article is not of the article alone.
const MUCH_BESIDE = 0.1;

/** @typedef {import("./checks.js").Request} Request */
/** @typedef {{frameId: number, value: Reading}} FrameReading */

/**
 * Fills in the check's text, or its posts.
 * @param {Check} check
 * @param {Request} request
 * @param {object} how
 * @param {Scope} how.scope
 * @param {number | null} how.frameId Null if the text may be in any frame.
 * @param {string} [how.copy] The browser's own copy of the selection, which lacks its layout.
 */
export async function readTab(check, request, { scope, frameId, copy }) {
  const exported = exportAddress(check.address);
  if (exported && !copy) return readDocument(check, exported);

  const [target, top] = [frame(check.tabId, frameId), frame(check.tabId, 0)];
  await Promise.all((frameId === null ? [target, top] : [target]).map(inject));
  let readings = await call(target, "read", check.id, scope);
  if (!readings.length && frameId === null) readings = await call(top, "read", check.id, scope);

  const selection = readings.find(({ value }) => value.text && (frameId !== null || value.focused));
  if (selection) return takeSelection(check, request, selection);
  if (scope === "page" && (await takePage(check, request, readings))) return;
  if (copy?.trim()) {
    const cut = !chrome.sidePanel && copy.length >= BROWSER_LIMIT - 1;
    Object.assign(check, {
      text: copy,
      notes: [...(cut ? [NOTES.cut_short] : []), NOTES.not_watched],
    });
    return;
  }

  const obstacles = readings.map(({ value }) => value.obstacle);
  if (!readings.length && scope === "page") throw new Failure("no_permission");
  if (obstacles.includes("canvas")) throw new Failure("canvas");
  if (!readings.length || obstacles.includes("pdf") || obstacles.includes("frame"))
    throw new Failure("no_access");
  throw new Failure(scope === "page" ? "no_article" : "nothing_selected");
}

/**
 * @param {Check} check
 * @param {Request} request
 * @param {FrameReading} reading
 */
async function takeSelection(check, request, { frameId, value }) {
  const { text, blocks, markup, obstacle } = value;
  Object.assign(check, { frameId, text, blocks, notes: obstacle ? [NOTES.not_marked] : [] });
  if (!markup) return;
  const texts = await extract(request, markup).catch((failure) => {
    // A page that cannot be read whole does not stand in the way of a selection in it.
    if (!["too_long", "bad_file", "internal"].includes(failure.code)) throw failure;
    check.notes.push(NOTES.writers_unknown);
    return [];
  });
  const [answer] = await call(frame(check.tabId, frameId), "shares", check.id, texts);
  const shares = answer?.value ?? [];
  const crossed = texts.filter((_, index) => shares[index] > 0);
  if (crossed.length > 1) {
    await adopt(check, frameId, crossed);
    check.notes.unshift(NOTES.crosses_posts);
  } else if (crossed[0]?.notes.length && shares[0] < 1 - MUCH_BESIDE) {
    check.notes.push(NOTES.beyond_article);
  }
}

/**
 * @param {Check} check
 * @param {Request} request
 * @param {FrameReading[]} readings
 * @returns {Promise<boolean>} Whether the page has any text.
 */
async function takePage(check, request, readings) {
  const largest = readings
    .map(({ frameId, value }) => ({ frameId, markup: value.markup ?? "" }))
    .sort((a, b) => b.markup.length - a.markup.length)
    .slice(0, MOST_FRAMES);
  let best = { frameId: 0, texts: /** @type {PageText[]} */ ([]), length: 0 };
  for (const { frameId, markup } of largest) {
    const texts = await extract(request, markup);
    const length = texts.reduce((sum, { text }) => sum + text.length, 0);
    if (length > best.length) best = { frameId, texts, length };
  }
  if (best.length) await adopt(check, best.frameId, best.texts);
  return best.length > 0;
}

/**
 * @param {Request} request
 * @param {string} markup
 */
async function extract(request, markup) {
  if (new Blob([JSON.stringify(markup)]).size > MOST_MARKUP_BYTES)
    throw new Failure("too_long", "The page is too large to read. Select a part of it instead.");
  const reading = { stage: /** @type {const} */ ("reading"), done: 0, total: 0 };
  const answer = await request({ type: "read_page", markup: markup.toWellFormed() }, reading);
  return answer.type === "page" ? answer.texts : [];
}

/**
 * @param {Check} check
 * @param {number} frameId
 * @param {PageText[]} texts
 */
async function adopt(check, frameId, texts) {
  const [traced] = await call(frame(check.tabId, frameId), "adopt", check.id, texts);
  const writings = texts.map(({ post, text, notes, blocks }) => ({
    post,
    text,
    notes,
    blocks: blocks.map(({ start, end, role }) => ({ start, end, role })),
  }));
  const thread = { text: "", blocks: undefined, notes: [], posts: writings };
  Object.assign(check, writings.length > 1 ? thread : writings[0]);
  check.frameId = traced ? frameId : null;
  if (!traced) check.notes.push(NOTES.not_watched);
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
