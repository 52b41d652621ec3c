// What the card and the panel say around a result. The result's own words are the daemon's, so that
// they agree with the report and the terminal.

const MOST_PASSAGES_ON_A_CARD = 3;
const LONGEST_TITLE = 80;

/** @type {Record<string, string>} */
const SKIPS = { not_english: "not English", no_prose: "not prose", hidden: "hidden text" };

/** @type {Record<string, [string, string]>} */
const STAGES = {
  starting: ["Reaching Seamline…", "It is started for you if it is not running."],
  restarting: ["Seamline stopped. Trying again…", "The check starts over by itself."],
  reading: ["Reading the page…", "Seamline is finding its main text, on this computer."],
  queued: ["Waiting for Seamline…", "Your check is next, unless a shorter one is waiting."],
  downloading: ["Downloading the model…", "This happens once. Wait, or choose fast in the panel."],
  loading: ["Loading the model…", "Wait a few seconds. The check goes on by itself."],
  scoring: ["Checking…", "The text stays on this computer."],
  posts: ["Checking each post…", "The text stays on this computer."],
};

const INSTALL = "download Seamline and run its installer again";

/**
 * A title, and what to do, for each error code. The daemon's own message serves for the rest.
 * @type {Record<string, [string, string?]>}
 */
const PROBLEMS = {
  not_installed: [
    "Seamline is not set up for this browser",
    `To set it up, ${INSTALL}. A Snap or Flatpak browser needs a pairing code instead, in the panel.`,
  ],
  not_running: [
    "Seamline is not running",
    "This browser cannot start it, so open Seamline from your applications. If it is running, pair again in the panel.",
  ],
  bad_code: [
    "The code was not accepted",
    "That code is wrong, used or more than 5 minutes old. Check it, or ask for a new one.",
  ],
  unreachable: ["Seamline is not answering", `Try again. If that fails, ${INSTALL}.`],
  frozen: [
    "Seamline has stopped responding",
    "Open Seamline from your applications, which restarts it. Try again after half a minute.",
  ],
  impostor: [
    "Another program is on Seamline's port",
    "No text was sent to it. Restart the computer, or run this in a terminal: seamline stop",
  ],
  unsupported_version: [
    "Seamline and its extension do not match",
    `Quit Seamline from its tray icon, and restart the browser. If that fails, ${INSTALL}.`,
  ],
  busy: ["Seamline is busy", "Too many checks are running. Try again in a moment."],
  cancelled: ["Check cancelled"],
  too_long: ["This text is too long"],
  model_unavailable: ["The model is not available"],
  nothing_selected: ["Nothing is selected", "Select some text first, or paste it in the panel."],
  no_article: ["No article found here", "Select the text instead, or paste it in the panel."],
  canvas: [
    "This editor's text cannot be read",
    "It is drawn as a picture. Copy it, and use the paste box.",
  ],
  no_export: [
    "This document could not be read",
    "Google Docs did not hand over its text. You may be signed out, or its owner may have turned downloads off. Copy the text, and use the paste box.",
  ],
  no_permission: [
    "Seamline has no access to this page",
    "Press Seamline's toolbar button, which grants access to this tab, and try again. The browser's own pages stay closed: use the paste box there.",
  ],
  no_access: [
    "Seamline cannot read this page",
    "Select text, right-click and choose Check origin, or use the paste box.",
  ],
};

const PASTE_INSTEAD = ["nothing_selected", "no_article", "canvas", "no_export", "no_access"];

export const NOTES = {
  cut_short:
    "The browser cut this selection short, so only its start was checked. Paste the text to check all of it.",
  not_marked: "This text cannot be marked on the page, so the marks are in the panel.",
  not_watched:
    "Seamline cannot mark this text on the page, or tell whether it is still there. Go by its opening words.",
  whole_document:
    "The whole document was checked as it stood then, without its comments. Google Docs cannot be marked, so the marks are in the panel.",
  crosses_posts: "The selection crosses posts, which may be different people's.",
  beyond_article:
    "The selection takes in text beside the article, such as comments, so it may be by several people. Check this page reads the article alone.",
  writers_unknown: "Seamline could not tell whether all of this selection is by one person.",
  quotations: "Quotations were checked too. They may be another's words.",
  earlier_page: "This result is about an earlier page. Its text is no longer shown in this tab.",
  earlier_result: "The last result in this tab:",
};

/** @param {string} skipped */
export function skipName(skipped) {
  return SKIPS[skipped] ?? skipped;
}

/** @param {Check} check */
function shortTitle({ title }) {
  const characters = [...title];
  return characters.slice(0, LONGEST_TITLE).join("") + (characters[LONGEST_TITLE] ? "…" : "");
}

/** @param {Problem} problem */
export function suggestsPasting({ code }) {
  return PASTE_INSTEAD.includes(code);
}

/**
 * How a text was read, which only the extension knows.
 * @param {Check} check
 * @param {Judged} text
 */
export function readingNotes({ quotations }, { notes }) {
  return quotations ? [...notes, NOTES.quotations] : notes;
}

/**
 * @param {Check} check
 * @param {Judged} text
 * @returns {Card}
 */
export function textCard(check, text) {
  const { summary, post } = text;
  const { tone, headline, opening, length, lead, passages, source, caution } = summary;
  const notes = [...readingNotes(check, text), ...summary.notes, caution].filter(Boolean);
  // That the words may be another person's is too important for the small print.
  const warning = notes.find((note) => note === NOTES.beyond_article);
  const origin = [post, shortTitle(check), length].filter(Boolean).join(" · ");
  return {
    tone,
    title: headline,
    about: opening ? `“${opening}”\n${origin}` : origin,
    lead: [[lead, source].filter(Boolean).join(" ")],
    passages,
    warnings: warning ? [warning] : [],
    notes: notes.filter((note) => note !== warning),
    action: { type: "open_panel", label: "Details" },
  };
}

/**
 * A thread gets no verdict of its own, only a count of its posts' verdicts.
 * @param {Check} check
 * @param {Judged[]} posts
 * @returns {Card}
 */
export function threadCard(check, posts) {
  const summaries = posts.map(({ summary }) => summary);
  const flagged = summaries.filter(({ tone }) => tone === "machine");
  const others = summaries.filter(({ tone }) => tone !== "machine");
  const kinds = Map.groupBy([...flagged, ...others], ({ headline }) => headline);
  const caution = [...flagged, ...others].find((summary) => summary.caution)?.caution;
  return {
    tone: "neutral",
    title: `${posts.length} posts, each checked on its own`,
    about: `“${summaries[0].opening}”\n${shortTitle(check)}`,
    lead: check.notes,
    rows: [...kinds].map(([headline, { length }]) => [headline, String(length)]),
    notes: caution ? [caution] : [],
    action: { type: "open_panel", label: "List the posts" },
  };
}

/** The card on the page, which has little room. @param {Check} check @returns {Card} */
export function pageCard(check) {
  if (check.posts) return threadCard(check, /** @type {Judged[]} */ (check.posts));
  const { passages = [], ...card } = textCard(check, /** @type {Judged} */ (check));
  const more = passages.length - MOST_PASSAGES_ON_A_CARD;
  if (more > 0) card.notes.unshift(`Details lists all ${passages.length} passages.`);
  return { ...card, passages: passages.slice(0, MOST_PASSAGES_ON_A_CARD) };
}

/**
 * @param {Progress} progress
 * @returns {Card}
 */
export function progressCard({ stage, done, total }) {
  const [title, note] = STAGES[stage] ?? STAGES.scoring;
  return {
    tone: "neutral",
    title,
    notes: [note],
    progress: total > 2 ? done / total : "unknown",
    action: { type: "dismiss", label: "Cancel" },
  };
}

/**
 * @param {Problem} problem
 * @returns {Card}
 */
export function problemCard(problem) {
  const [title, advice = problem.message] = PROBLEMS[problem.code] ?? ["The check failed"];
  const label = suggestsPasting(problem) ? "Open the paste box" : "Open the panel";
  return {
    tone: "neutral",
    title,
    notes: problem.code === "cancelled" ? [] : [advice],
    action: { type: "open_panel", label },
  };
}
