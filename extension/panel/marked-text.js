// The checked text as it was given, with the same marks as on the page.

import { skipName } from "../shared/wording.js";
import { html } from "./elements.js";

/** @param {Judged} judged */
export function markedText({ text, result: { sentences, spans }, summary: { passages } }) {
  const characters = [...text];
  /** @param {number} start @param {number} [end] */
  const slice = (start, end) => characters.slice(start, end).join("");
  const parts = sentences.flatMap(({ start, end, skipped }, index) => {
    const before = sentences[index - 1];
    const between = before ? slice(before.end, start) : slice(0, start).trimStart();
    if (skipped) {
      const named = skipped !== "heading" && skipped !== before?.skipped;
      const words = [named && tag(`Skipped: ${skipName(skipped)}`), slice(start, end)];
      return [between, html("span", { class: "skipped" }, words)];
    }
    const passage = passages.find((each) => each.start === start);
    const marked = spans.some((span) => span.start <= start && start < span.end);
    const kind = passage ? "sentence onset" : marked ? "sentence generated" : "sentence";
    const attributes = { class: kind, "data-start": start, "data-end": end };
    return [between, html("span", attributes, [slice(start, end)])];
  });
  const rest = slice(sentences[sentences.length - 1].end).trimEnd();
  return html("div", { class: "text", lang: "en" }, [...parts, rest]);
}

/** @param {string} words */
function tag(words) {
  return html("span", { class: "tag" }, [words]);
}

export function legend() {
  return html("p", { class: "legend" }, [
    html("span", { class: "key-onset" }, ["Where a passage begins"]),
    html("span", { class: "key-generated" }, ["Looks generated"]),
    html("span", {}, ["Unmarked: not flagged"]),
  ]);
}

/**
 * Makes the sentences one tab stop, within which the arrow keys move.
 * @param {HTMLElement} text
 * @param {(span: Span) => void} choose
 */
export function makeChoosable(text, choose) {
  const sentences = /** @type {HTMLElement[]} */ ([...text.querySelectorAll(".sentence")]);
  let current = Math.max(
    0,
    sentences.findIndex((sentence) => sentence.matches(".onset")),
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

  function chooseCurrent() {
    const { start, end } = sentences[current].dataset;
    choose({ start: Number(start), end: Number(end) });
  }

  text.addEventListener("click", ({ target }) => {
    const index = sentences.findIndex((each) => target instanceof Node && each.contains(target));
    if (index < 0) return;
    moveTo(index);
    chooseCurrent();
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
    else if (event.key === "Enter" || event.key === " ") chooseCurrent();
    else return;
    event.preventDefault();
  });
}
