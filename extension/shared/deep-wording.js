// What the panel and the report say of a deep check.

export const OFFER =
  "Has a sample rephrased twice, and measures how much of its meaning survives. It takes up to a minute or so.";

export const INSTALL_OFFER =
  "The deep check is not installed. That downloads about 2 GB: PyTorch and other packages, one of them under the GPL, and two models.";

/** @type {Partial<Record<Progress["stage"], string>>} */
export const STAGES = {
  starting: "Reaching Seamline…",
  restarting: "Seamline stopped. Trying again…",
  queued: "Waiting for its turn…",
  installing: "Installing. This takes some minutes, and goes on if you cancel…",
  downloading: "Downloading its models, one at a time. This happens once…",
  loading: "Loading the models…",
  rephrasing: "Step 1 of 3: rephrasing the sample…",
  rephrasing_again: "Step 2 of 3: rephrasing the rephrasing…",
  parsing: "Step 3 of 3: reading the meanings…",
};

const NEAR_CHANCE = 0.35;

const REASONS = {
  too_short: "The suspected text has under 15 words, which is too few to compare.",
  refusal: "The rephraser refused, so nothing was scored.",
  empty: "The rephraser's reply was empty, so nothing was scored.",
  copy: "The rephraser only copied the text, so nothing was scored.",
  no_graph: "The parser could not read the text or a rephrasing, so nothing was scored.",
  no_classifier:
    "No origin is given, since no classifier has been fitted for this rephraser and parser. To fit one, run in Seamline's folder: python3 installer/run.py train --deep",
};

/** @param {number} share */
export const whole = (share) => `${Math.round(share * 100)}%`;

/**
 * @param {Dart} dart
 * @param {Result} result
 * @returns {{rows: [string, string][], notes: string[]}}
 */
export function opinion({ sample, origin, accuracy, reason, rephraser }, { spans }) {
  const notes = [
    reason
      ? REASONS[reason]
      : "It chooses among a person and four models, so chance is right 20% of the time. It does not move the verdict above.",
  ];
  if (sample && reason !== "too_short") {
    const of = `${sample.of_words.toLocaleString("en")} ${spans.length ? "suspected " : ""}words`;
    const read = sample.words < sample.of_words ? `A sample of ${sample.words} of the` : "All";
    notes.push(`${read} ${of} went to the rephraser, ${rephraser}.`);
  }
  if (origin === null || accuracy === null) return { rows: [], notes };
  if (accuracy < NEAR_CHANCE) {
    notes.unshift("This opinion is hardly better than a guess. Hold it against no one.");
  }
  return {
    rows: [
      ["Its opinion", origin === "human" ? "Resembles a person's" : `Resembles ${origin}`],
      ["Right in testing", `${whole(accuracy)} of the time`],
    ],
    notes,
  };
}
