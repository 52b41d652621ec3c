// What the card, the panel and the report say. A verdict can harm a person, so nothing here
// claims more than "likely" or "no sign of".

const HEADLINES = {
  human: "No sign of machine text",
  mixed: "Likely partly machine-written",
  machine: "Likely machine-written",
  inconclusive: "Inconclusive",
};

const EDITED =
  "It reads as a person's own text that a model reworded. That is not counted as machine text.";

const REASONS = {
  too_short: "There are under 50 words of prose here. Check a longer passage.",
  not_english: "This text does not seem to be English, the only language Seamline reads.",
  no_prose: "There is no prose here to check. Code, tables and quotations are skipped.",
  weak_evidence: "The evidence is too weak to call this machine text. People write like this too.",
};

/** @type {Record<string, string>} */
const FAMILIES = { openai: "OpenAI", deepseek: "DeepSeek", legacy: "GPT-2 or GPT-3 era" };

/** @type {Record<string, string>} */
const SKIPS = { not_english: "not English", no_prose: "not prose", hidden: "hidden text" };

// When more of the words than this were skipped, no verdict is shown without saying so.
const MUCH_UNCHECKED = 0.2;

/** @type {Record<string, [string, string]>} */
const STAGES = {
  starting: ["Reaching Seamline…", "It is started for you if it is not running."],
  restarting: ["Seamline stopped. Trying again…", "The check starts over by itself."],
  queued: ["Waiting for Seamline…", "Your check is next, unless a shorter one is waiting."],
  downloading: ["Downloading the model…", "This happens once. Wait, or choose fast in the panel."],
  loading: ["Loading the model…", "Wait a few seconds. The check goes on by itself."],
  scoring: ["Checking…", "The text stays on this computer."],
};

const SET_UP = "In Seamline's folder, run: python3 installer/run.py";

/**
 * A title, and what to do, for each error code. The daemon's own message serves for the rest.
 * @type {Record<string, [string, string?]>}
 */
const PROBLEMS = {
  not_installed: [
    "Seamline is not set up for this browser",
    `A Snap or Flatpak browser needs a pairing code, in the panel. Any other needs the installer. ${SET_UP}`,
  ],
  not_running: [
    "Seamline is not running",
    "This browser cannot start it, so open Seamline from your applications. If it is running, pair again in the panel.",
  ],
  bad_code: [
    "The code was not accepted",
    "That code is wrong, used or more than 5 minutes old. Check it, or ask for a new one.",
  ],
  unreachable: ["Seamline is not answering", `Try again. If that fails: ${SET_UP}`],
  impostor: [
    "Another program is on Seamline's port",
    "No text was sent to it. In Seamline's folder, run: python3 installer/run.py stop",
  ],
  unsupported_version: [
    "Seamline and its extension do not match",
    `Reload the extension. ${SET_UP}`,
  ],
  busy: ["Seamline is busy", "Too many checks are running. Try again in a moment."],
  cancelled: ["Check cancelled"],
  too_long: ["This text is too long"],
  model_unavailable: ["The model is not available"],
  nothing_selected: ["Nothing is selected", "Select some text first, or paste it in the panel."],
  no_article: ["No article found here", "Select the text instead, or paste it in the panel."],
  canvas: [
    "This editor's text cannot be read",
    "It is drawn as a picture, as in Google Docs. Copy it, and use the paste box.",
  ],
  no_access: [
    "Seamline cannot read this page",
    "Select text, right-click and choose Check origin, or use the paste box.",
  ],
};

/** @type {Record<Note, string>} */
const NOTES = {
  cut_short:
    "The browser cut this selection short, so only its start was checked. Paste the text to check all of it.",
  not_marked: "This text cannot be marked on the page, so the marks are in the panel.",
  page_changed: "The page has changed since it was read, so the marks are only in the panel.",
};

export const LIMITS = [
  "A result is a reason to look closer, never proof. Do not act against anyone on it alone.",
  "“No sign” does not show that a person wrote the text. Edited or reworded machine text can pass.",
  "A person's own text that a model reworded heavily can be flagged too, though it seldom is.",
  "Formulaic or well-known prose, and kinds of writing that the model has not met, may be wrongly flagged more often.",
  "The source is a resemblance to a family of models, and a name can be wrong. Newer models may be taken for older ones.",
];

/** @param {number} share */
export function percent(share) {
  return share > 0.99 ? "over 99%" : share < 0.01 ? "under 1%" : `${Math.round(share * 100)}%`;
}

/** @param {string} family */
export function familyName(family) {
  return FAMILIES[family] ?? family[0].toUpperCase() + family.slice(1);
}

/** @param {string} skipped */
export function skipName(skipped) {
  return SKIPS[skipped] ?? skipped;
}

/**
 * As a reader counts, to whom headings and hidden text are no sentences.
 * @param {Sentence[]} sentences
 * @returns {(number | null)[]}
 */
export function sentenceNumbers(sentences) {
  let count = 0;
  return sentences.map(({ skipped }) =>
    skipped === "heading" || skipped === "hidden" ? null : ++count,
  );
}

/** @param {Result} result */
function headline({ verdict, unchecked_share: unchecked = 0 }) {
  if (unchecked <= MUCH_UNCHECKED) return HEADLINES[verdict];
  const checked = Math.floor(100.5 - 100 * unchecked);
  if (verdict === "inconclusive")
    return `${HEADLINES[verdict]} (${100 - checked}% of the words were skipped)`;
  const words = verdict === "human" ? "No sign" : HEADLINES[verdict];
  return `${words} in the ${Math.max(checked, 1)}% that was checked`;
}

/**
 * What was found in the text and taken out before the check.
 * @param {Result} result
 */
function findings({ tampering, citation_tokens: tokens }) {
  /** @param {number} count @param {string} noun */
  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
  const { lookalikes, invisibles, hidden_words: hidden } = tampering ?? {};
  return [
    (lookalikes || invisibles) &&
      `Found ${lookalikes} look-alike and ${invisibles} invisible characters. ` +
        "They can be a sign of tampering, though some sites and editors add them.",
    hidden &&
      `Found ${counted(hidden, "word")} of hidden text, which was not scored. It can be a sign of tampering.`,
    tokens && `Removed ${counted(tokens, "citation token")} left by copying from a chat.`,
  ].flatMap((line) => line || []);
}

/** @param {Result} result */
export function falseAlarms({ model, false_alarm_rate: rate }) {
  const often = rate ? `about ${Math.max(1, Math.round(rate * 1000))} in 1,000` : "none of the";
  return `In testing, the ${model} model wrongly flagged ${often} human texts.`;
}

/**
 * @param {Check} check
 * @param {Result} result
 * @returns {Card}
 */
export function resultCard(check, result) {
  const { onset, source, sentences } = result;
  const numbers = sentenceNumbers(sentences);
  /** @type {[string, string][]} */
  const rows = [];
  // Beside "weak evidence", a high figure would be read as the accusation that is being withheld.
  if (result.probability !== null && !result.reason) {
    rows.push(["Chance of machine text", percent(result.probability)]);
  }
  if (onset) {
    const { page } = sentences[onset.sentence];
    const where = `Sentence ${numbers[onset.sentence]}${page ? `, page ${page}` : ""}`;
    rows.push(
      source
        ? ["Likely begins at", `${where} (${percent(onset.probability)})`]
        : ["Only a best guess", where],
    );
  }
  if (onset && onset.earliest < onset.latest) {
    rows.push([
      "Could begin at",
      `Sentences ${numbers[onset.earliest]} to ${numbers[onset.latest]}`,
    ]);
  }
  if (source) {
    const named =
      source.family &&
      `${familyName(source.family)} (${percent(source.candidates[0].probability)})`;
    rows.push(["Suspected source", named ?? "Cannot be named"]);
  }
  const notes = check.notes.map((note) => NOTES[note]);
  if (result.edited) notes.unshift(EDITED);
  if (result.reason) notes.unshift(REASONS[result.reason]);
  if (result.stands_in_for) {
    notes.push(
      `Answered by the less accurate ${result.model} model, as ${result.stands_in_for} has not been downloaded yet.`,
    );
  }
  const skipped = new Set(sentences.flatMap((s) => (s.skipped ? [skipName(s.skipped)] : [])));
  if (skipped.size) notes.push(`Skipped: ${[...skipped].join(", ")}.`);
  if (check.quotations) notes.push("Quotations were checked too. They may be another's words.");
  notes.push(...findings(result));
  if (source) notes.push(`This is not proof. ${falseAlarms(result)}`);
  return {
    tone: source ? "machine" : result.verdict === "human" ? "human" : "neutral",
    title: headline(result),
    rows,
    notes,
    action: { type: "open_panel", label: "Details" },
  };
}

/**
 * @param {Progress} progress
 * @returns {Card}
 */
export function progressCard({ stage, done, total }) {
  const [title, note] = STAGES[stage];
  return {
    tone: "neutral",
    title,
    rows: [],
    notes: [note],
    progress: total > 2 ? done / total : "unknown",
    action: { type: "dismiss", label: "Cancel" },
  };
}

/**
 * @param {Problem} problem
 * @returns {Card}
 */
export function problemCard({ code, message }) {
  const [title, advice = message] = PROBLEMS[code] ?? ["The check failed"];
  const paste = ["nothing_selected", "no_article", "canvas", "no_access"].includes(code);
  return {
    tone: "neutral",
    title,
    rows: [],
    notes: code === "cancelled" ? [] : [advice],
    action: { type: "open_panel", label: paste ? "Open the paste box" : "Open the panel" },
  };
}
