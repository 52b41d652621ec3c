// A deep check's findings, laid out. The panel and the report share it.

import { opinion, whole } from "../shared/deep-wording.js";
import { html } from "./elements.js";
import { bar, facts, note } from "./findings.js";

const TIMES = ["once", "twice"];

/**
 * @param {Dart} dart
 * @param {Result} result
 */
export function deepOpinion(dart, result) {
  const { rows, notes } = opinion(dart, result);
  return [...facts(rows), ...notes.map(note)];
}

/** @param {Dart} dart */
export function deepDetails({ recall, precision, rephrasings, meanings }) {
  /** @param {string} title @param {number[] | null} shares */
  const bars = (title, shares) =>
    shares
      ? [
          heading(title),
          ...shares.map((share, i) => bar(`Rephrased ${TIMES[i]}`, share, whole(share))),
        ]
      : [];
  return [
    ...bars("Meaning that was kept (recall)", recall),
    ...bars("Meaning that was there before (precision)", precision),
    ...(rephrasings ?? []).flatMap((text, i) => [
      heading(`Rephrased ${TIMES[i]}`),
      html("p", { class: "rephrasing" }, [text]),
    ]),
    ...(meanings.length ? [heading("Each sentence's meaning, against the first rephrasing")] : []),
    ...meanings.map(({ sentence, nodes }, i) =>
      html("details", i ? { class: "meaning" } : { class: "meaning", open: "" }, [
        html("summary", {}, [sentence]),
        branches(nodes, null),
      ]),
    ),
  ];
}

/** @param {string} title */
function heading(title) {
  return html("h3", {}, [title]);
}

/**
 * @param {MeaningNode[]} nodes
 * @param {number | null} parent
 * @returns {HTMLElement | null}
 */
function branches(nodes, parent) {
  const items = nodes.flatMap(({ concept, role, change, parent: above }, index) =>
    above === parent
      ? html("li", {}, [
          role && html("span", { class: "role" }, [`${role.slice(1)} `]),
          html("span", { class: `concept ${change ?? "kept"}` }, [concept]),
          change && html("span", { class: `change ${change}` }, [` ${change}`]),
          branches(nodes, index),
        ])
      : [],
  );
  return items.length ? html("ul", {}, items) : null;
}
