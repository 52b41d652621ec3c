// A result, laid out. The panel and the welcome page share it.

import { chart } from "./chart.js";
import { html } from "./elements.js";
import { legend, markedText } from "./marked-text.js";

/**
 * @param {Omit<Card, "action">} card
 * @param {(passage: Passage) => void} [reveal]
 * @returns {HTMLElement[]}
 */
export function summary(card, reveal) {
  const { tone, title, about, lead = [], passages = [], warnings = [], rows, notes } = card;
  const quotations = passages.map((passage) => {
    const words = [`${passage.label} `, html("q", {}, [passage.quotation])];
    const button = html("button", { type: "button", class: "passage" }, words);
    button.onclick = () => reveal?.(passage);
    return button;
  });
  const terms = rows?.map(([term, value]) =>
    html("div", {}, [html("dt", {}, [term]), html("dd", {}, [value])]),
  );
  return [
    html("h2", { class: `headline ${tone}` }, [title]),
    ...(about ? [html("p", { class: "note about" }, [about])] : []),
    ...lead.map((words) => html("p", { class: "finding" }, [words])),
    ...quotations,
    ...warnings.map((words) => html("p", { class: "warning" }, [words])),
    ...(terms ? [html("dl", { class: "facts" }, terms)] : []),
    ...notes.map(note),
  ];
}

/** @param {Judged} judged */
export function details(judged) {
  const { result, summary } = judged;
  const figure = chart(judged);
  const limits = summary.limits.map((limit) => html("li", {}, [limit]));
  return [
    result.sentences.length > 0 &&
      section("The text", [summary.passages.length > 0 && legend(), markedText(judged)]),
    section("Limits", [html("ul", { class: "limits" }, limits)]),
    figure && folded("Technical charts", [figure]),
  ].flatMap((part) => part || []);
}

/**
 * @param {Judged[]} posts
 * @param {(index: number) => void} choose
 */
export function postList(posts, choose) {
  const items = posts.map(({ post, summary: { tone, headline, opening, length } }, index) => {
    const button = html("button", { type: "button" }, [
      html("strong", { class: tone }, [headline]),
      html("span", {}, [post]),
      html("span", { class: "note" }, [`“${opening}” ${length}`]),
    ]);
    button.onclick = () => choose(index);
    return html("li", {}, [button]);
  });
  return section("The posts", [html("ol", { class: "posts" }, items)]);
}

/**
 * @param {string} title
 * @param {import("./elements.js").Child[]} children
 */
function section(title, children) {
  return html("section", { class: "part" }, [html("h2", {}, [title]), ...children]);
}

/**
 * @param {string} title
 * @param {import("./elements.js").Child[]} children
 */
export function folded(title, children) {
  return html("details", { class: "part" }, [html("summary", {}, [title]), ...children]);
}

/** @param {string} words */
export function note(words) {
  return html("p", { class: "note" }, [words]);
}

/**
 * A screen reader announces every change to a status, so the same words are not set twice.
 * @param {HTMLElement} status
 * @param {HTMLElement[]} parts
 */
export function say(status, parts) {
  if (parts.map((part) => part.textContent).join("") !== status.textContent)
    status.replaceChildren(...parts);
}

/**
 * @param {HTMLProgressElement} meter
 * @param {number} [share] Without it, the meter only shows that something is under way.
 */
export function showShare(meter, share) {
  if (share === undefined) meter.removeAttribute("value");
  else meter.value = share;
}
