// The evidence along the text: a strip for each measure that the model gives.

import { percent } from "../shared/wording.js";
import { html, svg } from "./elements.js";

const [WIDTH, HEIGHT] = [1000, 100];

/** @type {{key: "machine" | "surprisal" | "dimension", name: string, hint: string}[]} */
const MEASURES = [
  { key: "machine", name: "Machine probability", hint: "" },
  { key: "surprisal", name: "Surprisal", hint: "lower is more predictable" },
  { key: "dimension", name: "Intrinsic dimension", hint: "lower is more regular" },
];

/** @param {Result} result */
export function chart({ sentences, onset, source }) {
  const [first, last] = [sentences[0].start, sentences[sentences.length - 1].end];
  /** @param {number} offset */
  const x = (offset) => (((offset - first) / (last - first)) * WIDTH).toFixed(1);

  /** @param {Span} span @param {string} kind */
  const band = ({ start, end }, kind) =>
    svg("path", { class: kind, d: `M${x(start)} 0H${x(end)}V${HEIGHT}H${x(start)}Z` });

  /** @param {(typeof MEASURES)[number]} measure */
  function strip({ key, name, hint }) {
    const values = sentences.flatMap((sentence) => sentence[key] ?? []);
    if (!values.length) return null;
    const [least, most] = [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
    const [low, high] = key === "machine" ? [0, 1] : [Math.floor(least), Math.floor(most) + 1];
    /** @param {number} value */
    const label = (value) => (key === "machine" ? `${value * 100}%` : String(value));
    /** @param {number} value */
    const spoken = (value) => (key === "machine" ? percent(value) : value.toFixed(1));

    let [line, area] = ["", ""];
    sentences.forEach((sentence, index) => {
      const value = sentence[key] ?? null;
      if (value === null) return;
      const y = (HEIGHT - 3 - ((value - low) / (high - low)) * (HEIGHT - 6)).toFixed(1);
      const [from, to] = [x(sentence.start), x(sentences[index + 1]?.start ?? sentence.end)];
      line += `${typeof sentences[index - 1]?.[key] === "number" ? "L" : "M"}${from} ${y}H${to}`;
      area += `M${from} ${HEIGHT}V${y}H${to}V${HEIGHT}Z`;
    });
    const summary = `${name}, from ${spoken(values[0])} at the start to ${spoken(values[values.length - 1])} at the end. Lowest ${spoken(least)}, highest ${spoken(most)}.`;
    return html("figure", { class: `strip ${key}` }, [
      html("figcaption", {}, [name, hint && html("span", {}, [` · ${hint}`])]),
      html(
        "div",
        { class: "scale", "aria-hidden": "true" },
        [high, low].map((value) => html("span", {}, [label(value)])),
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
          ...sentences.map((sentence) => sentence.skipped && band(sentence, "gap")),
          svg("path", { class: "area", d: area }),
          svg("path", { class: "line", d: line }),
          onset && svg("path", { class: "seam", d: `M${x(onset.start)} 0V${HEIGHT}` }),
        ],
      ),
    ]);
  }

  return html("div", { class: "chart" }, [
    ...MEASURES.map(strip),
    html("p", { class: "axis" }, [
      html("span", {}, ["Start"]),
      onset && html("span", {}, [`Dashed line: ${source ? "likely onset" : "best guess"}`]),
      html("span", {}, ["End"]),
    ]),
  ]);
}
