// What a page is told to show.

import { pageCard } from "../shared/wording.js";

/** @param {Card} card @returns {Shown} */
export function cardAlone(card) {
  return { card, marks: [], badges: [] };
}

/** @param {Check} check @returns {Shown} */
export function shownResult(check) {
  const posts = /** @type {Judged[] | undefined} */ (check.posts);
  return {
    card: pageCard(check),
    marks: (posts ?? [/** @type {Judged} */ (check)]).map(marks),
    badges: (posts ?? []).map(({ post, summary: { tone, headline } }) => ({
      post: post ?? "",
      tone,
      headline,
    })),
  };
}

/**
 * The first sentence of each passage is marked strongly, and the rest of the spans lightly.
 * @param {Judged} text
 */
function marks({ result: { spans, sentences }, summary: { passages } }) {
  /** @param {Span} span */
  const bare = ({ start, end }) => ({ start, end });
  const onset = sentences.filter(({ start }) => passages.some((each) => each.start === start));
  const machine = spans.map(({ start, end }) => ({
    start: onset.find((sentence) => sentence.start === start)?.end ?? start,
    end,
  }));
  return {
    onset: onset.map(bare),
    machine: machine.filter(({ start, end }) => start < end),
    labels: sentences
      .filter(({ skipped }) => skipped === "heading" || skipped === "no_prose")
      .map(bare),
  };
}
