// Google Docs draws its text as a picture, so the open document is read through its text export.

import { call, frame, inject } from "../shared/pages.js";
import { NOTES } from "../shared/wording.js";
import { Failure } from "./connection.js";

// It is known by its path, since schools and firms reach it through proxies under other names.
const DOCUMENT = /^((?:\/a\/[^/]+)?\/document(?:\/u\/\d+)?\/d\/[\w-]+)\/(?:edit|view|preview)/;

/**
 * On the page's own site, for the same account and the same tab of the document.
 * @param {string | null} [address]
 * @returns {string | null} Null for any other page.
 */
export function exportAddress(address) {
  const page = URL.parse(address ?? "");
  const path = page?.pathname.match(DOCUMENT)?.[1];
  if (!page || !path) return null;
  const kept = [...page.searchParams].filter(([name]) => /^(authuser|resourcekey|tab)$/.test(name));
  return `${page.origin}${path}/export?${new URLSearchParams([["format", "txt"], ...kept])}`;
}

/**
 * @param {Check} check
 * @param {string} address Of the export.
 */
export async function readDocument(check, address) {
  const top = frame(check.tabId, 0);
  await inject(top);
  const [answer] = await call(top, "download", address);
  if (!answer) throw new Failure("no_export");
  // Each line of the export is a paragraph.
  const lines = withoutComments(answer.value.text).split(/[\r\n]+/);
  check.text = lines.filter((line) => line.trim()).join("\n\n");
  check.notes = [NOTES.whole_document];
}

/**
 * Comments are other people's words. The export letters them "[a]" in the text and at its end.
 * @param {string} text
 */
function withoutComments(text) {
  const list = text.lastIndexOf("\n[a]");
  if (list < 0 || text.indexOf("[a]") > list) return text;
  const letters = new Set(text.slice(list).match(/^\[[a-z]{1,2}\]/gm));
  return text.slice(0, list).replace(/\[[a-z]{1,2}\]/g, (mark) => (letters.has(mark) ? "" : mark));
}
