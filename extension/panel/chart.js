// The evidence along the text: a strip for each measure that the model gives.

import { html, svg } from "./elements.js";

const [WIDTH, HEIGHT] = [1000, 100];

/** @type {{key: "machine" | "surprisal" | "dimension", name: string, hint: string}[]} */
const MEASURES = [
  {
    key: "machine",
    name: "Machine score",
    hint: "How generated each sentence looks, from 0 to 1. Higher points to a machine.",
  },
  {
    key: "surprisal",
    name: "Surprisal",
    hint: "How hard the words are to predict. Lower points to a machine, though plain human prose is low too.",
  },
  {
    key: "dimension",
    name: "Intrinsic dimension",
    hint: "How varied the wording is. Lower points to a machine, but only weakly.",
  },
];

/** @param {Judged} judged */
export function chart({ result: { sentences }, summary: { passages } }) {
  // The scores of a text that is not flagged would accuse more than its verdict does.
  const measures = MEASURES.filter(
    ({ key }) =>
      (key !== "machine" || passages.length) &&
      sentences.some((sentence) => typeof sentence[key] === "number"),
  );
  if (!measures.length) return null;
  const [first, last] = [sentences[0].start, sentences[sentences.length - 1].end];
  /** @param {number} offset */
  const x = (offset) => (((offset - first) / (last - first)) * WIDTH).toFixed(1);

  /** @param {Span} span @param {string} kind */
  const band = ({ start, end }, kind) =>
    svg("path", { class: kind, d: `M${x(start)} 0H${x(end)}V${HEIGHT}H${x(start)}Z` });

  /** @param {(typeof MEASURES)[number]} measure */
  function strip({ key, name, hint }) {
    const values = sentences.flatMap((sentence) => sentence[key] ?? []);
    const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
    const [low, high] = key === "machine" ? [0, 1] : [Math.floor(least), Math.floor(most) + 1];
    /** @param {number} value */
    const spoken = (value) => value.toFixed(1);

    let line = "";
    sentences.forEach((sentence, index) => {
      const value = sentence[key] ?? null;
      if (value === null) return;
      const y = (HEIGHT - 3 - ((value - low) / (high - low)) * (HEIGHT - 6)).toFixed(1);
      const [from, to] = [x(sentence.start), x(sentences[index + 1]?.start ?? sentence.end)];
      line += `${typeof sentences[index - 1]?.[key] === "number" ? "L" : "M"}${from} ${y}H${to}`;
    });
    const summary = `${name}, from ${spoken(values[0])} at the start to ${spoken(values[values.length - 1])} at the end. Lowest ${spoken(least)}, highest ${spoken(most)}.`;
    return html("figure", { class: "strip" }, [
      html("figcaption", {}, [`${name}. `, html("span", {}, [hint])]),
      html(
        "div",
        { class: "scale", "aria-hidden": "true" },
        [high, low].map((value) => html("span", {}, [String(value)])),
      ),
      svg(
        "svg",
        {
          viewBox: `0 0 ${WIDTH} ${HEIGHT}`,
          preserveAspectRatio: "none",
          role: "img",
          "aria-label": summary,
        },
        [
          ...passages.map((passage) => band(passage, "flagged")),
          ...sentences.map((sentence) => sentence.skipped && band(sentence, "gap")),
          svg("path", { class: "line", d: line }),
        ],
      ),
    ]);
  }

  return html("div", { class: "chart" }, [
    ...measures.map(strip),
    html("p", { class: "axis" }, [
      html("span", {}, ["Start of the text"]),
      passages.length > 0 && html("span", {}, ["Tinted: looks generated"]),
      html("span", {}, ["End"]),
    ]),
  ]);
}
