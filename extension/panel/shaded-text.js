// The checked text, each sentence shaded by its probability.

import { percent, sentenceNumbers, skipName } from "../shared/wording.js";
import { html } from "./elements.js";

/**
 * @param {string} text
 * @param {Result} result
 */
export function shadedText(text, { sentences, onset, source }) {
  const numbers = sentenceNumbers(sentences);
  const parts = sentences.flatMap(({ start, end, machine, skipped }, index) => {
    const level = machine === null ? 0 : [0.25, 0.5, 0.75].filter((step) => machine >= step).length;
    const kinds = ["sentence", skipped ? "skipped" : `level-${level}`];
    const ranged = onset && onset.earliest < onset.latest;
    let tag = skipped && `Skipped: ${skipName(skipped)}`;
    if (index === onset?.sentence) {
      kinds.push(source ? "onset" : "guess");
      tag = source ? "Likely begins" : "Best guess";
    } else if (ranged && index === onset.earliest) tag = "At the earliest";
    else if (ranged && index === onset.latest) tag = "At the latest";

    const about = machine === null ? "not scored" : `chance of machine text ${percent(machine)}`;
    const attributes = {
      class: kinds.join(" "),
      "data-index": index,
      title: numbers[index] ? `Sentence ${numbers[index]}: ${about}` : "Not scored",
    };
    const between = text.slice(sentences[index - 1]?.end ?? start, start);
    // Text may be wrapped at any width, so only a blank line is shown as a break.
    const body = skipped
      ? unmarked(text.slice(start, end))
      : text.slice(start, end).replace(/\s+/g, " ");
    return [
      /\n\s*\n/.test(between)
        ? html("span", { class: "break" }, [between.trim()])
        : between.replace(/\s+/g, " "),
      html("span", attributes, [tag && html("span", { class: "tag" }, [`${tag} `]), body]),
    ];
  });
  return html("div", { class: "text", lang: "en" }, parts);
}

/**
 * The tag says what a skipped block is, so its fences and quotation signs need not.
 * @param {string} block
 */
function unmarked(block) {
  return block.replace(/^```\n|\n```$/g, "").replace(/^> /gm, "");
}

export function legend() {
  const levels = ["Under 25%", "25–50%", "50–75%", "Over 75%"];
  return html(
    "p",
    { class: "legend" },
    levels.map((name, level) => html("span", { class: `level-${level}` }, [name])),
  );
}

/**
 * Makes the sentences one tab stop, within which the arrow keys move.
 * @param {HTMLElement} text
 * @param {(index: number) => void} choose
 */
export function makeChoosable(text, choose) {
  const sentences = /** @type {HTMLElement[]} */ ([...text.querySelectorAll(".sentence")]);
  let current = Math.max(
    0,
    sentences.findIndex((sentence) => sentence.matches(".onset, .guess")),
  );
  sentences.forEach((sentence, index) => {
    sentence.role = "button";
    sentence.tabIndex = index === current ? 0 : -1;
  });

  /** @param {number} index */
  function moveTo(index) {
    if (!sentences[index]) return;
    sentences[current].tabIndex = -1;
    current = index;
    sentences[current].tabIndex = 0;
    sentences[current].focus();
  }

  text.addEventListener("click", ({ target }) => {
    const sentence = target instanceof Element && target.closest(".sentence");
    if (!sentence) return;
    moveTo(Number(sentence.getAttribute("data-index")));
    choose(current);
  });
  text.addEventListener("keydown", (event) => {
    /** @type {Record<string, number>} */
    const moves = {
      ArrowDown: current + 1,
      ArrowRight: current + 1,
      ArrowUp: current - 1,
      ArrowLeft: current - 1,
      Home: 0,
      End: sentences.length - 1,
    };
    if (event.key in moves) moveTo(moves[event.key]);
    else if (event.key === "Enter" || event.key === " ") choose(current);
    else return;
    event.preventDefault();
  });
}
