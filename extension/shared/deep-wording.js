// What the panel says of a deep check.

export const OFFER = [
  "A small model rewords up to 150 words of the text twice, and Seamline measures how much of the meaning survives. That takes from 20 seconds to a minute.",
  "It is an experiment that cannot tell you who wrote the text, and it does not move the verdict.",
  "It runs on this computer, unless you have set Seamline to use a rephraser on another.",
];

export const INSTALL_OFFER =
  "The deep check is not installed. That downloads about 2 GB: PyTorch and other packages, one of them under the GPL, and two models.";

export const TREE_KEY =
  "Each tree is the meaning of one sentence. A box is an idea in it, and the grey words say how that idea belongs to the one above. A struck-out idea was lost in the first rewording, and a bold one was added by it.";

/** @type {Partial<Record<Progress["stage"], string>>} */
export const STAGES = {
  starting: "Reaching Seamline…",
  restarting: "Seamline stopped. Trying again…",
  queued: "Waiting for its turn…",
  installing: "Installing. This takes some minutes, and goes on if you cancel…",
  downloading: "Downloading its models, one at a time. This happens once…",
  loading: "Loading the models…",
  rephrasing: "Step 1 of 3: rewording the sample…",
  rephrasing_again: "Step 2 of 3: rewording it again…",
  parsing: "Step 3 of 3: reading the meanings…",
};

const NEAR_CHANCE = 0.35;
const NO_OPINION = "It shows the meanings, and gives no opinion on who wrote the text.";

/** @type {Record<string, string>} */
const REASONS = {
  too_short: "The suspected text has under 15 words, which is too few to compare.",
  refusal: "The rephraser refused, so nothing was scored.",
  empty: "The rephraser's reply was empty, so nothing was scored.",
  copy: "The rephraser only copied the text, so nothing was scored.",
  no_graph: "The parser could not read the text or a rewording, so nothing was scored.",
  no_opinion: `${NO_OPINION} In testing, its opinions were not reliable.`,
  disagrees: "Your classifier's opinion is withheld, because it contradicts the verdict.",
  no_classifier: `${NO_OPINION} No classifier has been fitted for this rephraser and parser.`,
};

/** @type {Record<string, string>} The usual sense of the numbered roles. */
const ROLES = {
  ARG0: "done by",
  ARG1: "concerns",
  "ARG0-of": "which does",
  "ARG1-of": "described by",
  mod: "kind",
  poss: "belongs to",
  quant: "amount",
  polarity: "negated",
  domain: "said of",
};

/** @param {number} share */
const whole = (share) => `${Math.round(share * 100)}%`;

/** Without the number of its sense: "involve-01" is "involve". @param {string} concept */
export function conceptName(concept) {
  return concept.replace(/-\d\d+$/, "");
}

/** @param {string} role Such as ":ARG1-of". */
export function roleName(role) {
  const name = role.slice(1);
  if (/^(op|snt)\d/.test(name)) return "part";
  return ROLES[name] ?? (name.startsWith("ARG") ? "involves" : name.replaceAll("-", " "));
}

/**
 * @param {Dart} dart
 * @param {Result} result
 * @returns {string[]}
 */
export function opinion(
  { sample, origin, accuracy, reason, rephraser, recall, precision },
  result,
) {
  const lines = [];
  if (origin === null || accuracy === null) lines.push(REASONS[reason ?? ""] ?? NO_OPINION);
  else {
    const writer = origin === "human" ? "a person's" : `${origin}'s`;
    lines.push(
      `The text resembles ${writer}. In testing, such an opinion was right ${whole(accuracy)} of the time. It does not move the verdict.`,
    );
    if (accuracy < NEAR_CHANCE)
      lines.unshift("This opinion is hardly better than a guess. Hold it against no one.");
  }
  if (recall && precision) {
    lines.push(
      `Reworded once, the text kept ${whole(recall[0])} of its meaning, and ${whole(1 - precision[0])} of the rewording was new. Reworded twice, it kept ${whole(recall[1])}. These figures alone say nothing of who wrote it.`,
    );
  }
  if (sample && reason !== "too_short") {
    const suspected = result.spans.length ? "suspected " : "";
    const read = sample.words < sample.of_words ? `A sample of ${sample.words} of the` : "All";
    lines.push(
      `${read} ${sample.of_words.toLocaleString("en")} ${suspected}words went to the rephraser, ${rephraser}.`,
    );
  }
  return lines;
}
