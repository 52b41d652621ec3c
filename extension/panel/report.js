// Saves a result as one HTML file, which the daemon writes.

import { load } from "../shared/records.js";
import { problemCard, readingNotes } from "../shared/wording.js";
import { html } from "./elements.js";
import { tell } from "./tell.js";

/**
 * @param {Check} check
 * @param {Judged} judged
 * @returns {Promise<string>} Why it could not be saved, or nothing.
 */
export async function saveReport(check, judged) {
  const [{ tabId, title, address }, { text, result, post }] = [check, judged];
  const withDeep = document.querySelector("#deep-in-report:checked");
  const dart = withDeep ? (await load("deep", tabId))?.dart : undefined;
  /** @type {DaemonMessage} */
  const answer = await tell({
    type: "daemon",
    request: {
      type: "report",
      text,
      result,
      address,
      dart,
      notes: readingNotes(check, judged),
      title: post ? `${post}, in ${title}` : title,
    },
  });
  if (answer.type === "error") return `Not saved. ${problemCard(answer.error).notes.join(" ")}`;
  if (answer.type === "file") {
    const href = URL.createObjectURL(new Blob([answer.content], { type: "text/html" }));
    html("a", { href, download: answer.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
  return "";
}
