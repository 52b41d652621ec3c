// A result, laid out. The panel, the welcome page and the report share it.

import { LIMITS, falseAlarms, familyName, percent } from "../shared/wording.js";
import { chart } from "./chart.js";
import { html } from "./elements.js";
import { legend, shadedText } from "./shaded-text.js";

/**
 * @param {Omit<Card, "action">} card
 * @returns {HTMLElement[]}
 */
export function summary({ tone, title, rows, notes }) {
  return [html("h2", { class: `headline ${tone}` }, [title]), ...facts(rows), ...notes.map(note)];
}

/** @param {[string, string][]} rows */
export function facts(rows) {
  const terms = rows.map(([term, value]) =>
    html("div", {}, [html("dt", {}, [term]), html("dd", {}, [value])]),
  );
  return terms.length ? [html("dl", { class: "facts" }, terms)] : [];
}

/**
 * @param {Check} check
 * @param {Result} result
 */
export function details({ text }, result) {
  const { source, machine_share: share } = result;
  const scored = result.probability !== null;
  return [
    scored && section("Evidence along the text", [chart(result)]),
    source &&
      share !== null &&
      section("How much of it", [
        bar("Looks generated", share, `${Math.round(share * 100)}%`),
        note(
          `A share of the ${result.words.toLocaleString("en")} words of prose. It is not how sure Seamline is.`,
        ),
      ]),
    source &&
      section(source.family ? "Suspected source" : "Cannot name the source", [
        ...source.candidates.map(({ family, probability }) =>
          bar(familyName(family), probability, percent(probability)),
        ),
        !source.family && note("These are the closest families, but none is close enough to name."),
      ]),
    result.sentences.length > 0 &&
      section("The text", [scored && legend(), shadedText(text, result)]),
    section("Limits", [
      html(
        "ul",
        { class: "limits" },
        [falseAlarms(result), ...LIMITS].map((limit) => html("li", {}, [limit])),
      ),
    ]),
  ].flatMap((part) => part || []);
}

/**
 * @param {string} title
 * @param {import("./elements.js").Child[]} children
 */
function section(title, children) {
  return html("section", { class: "part" }, [html("h2", {}, [title]), ...children]);
}

/** @param {string} words */
export function note(words) {
  return html("p", { class: "note" }, [words]);
}

/**
 * @param {string} name
 * @param {number} share
 * @param {string} figure
 */
export function bar(name, share, figure) {
  const filled = html("span");
  filled.style.width = `${share * 100}%`;
  return html("p", { class: "bar" }, [
    html("span", {}, [name]),
    html("span", { class: "track" }, [filled]),
    html("strong", {}, [figure]),
  ]);
}
