// A deep check's rewordings and meanings, laid out and folded away.

import { conceptName, roleName, TREE_KEY } from "../shared/deep-wording.js";
import { html } from "./elements.js";
import { folded, note } from "./findings.js";

const TIMES = ["once", "twice"];

/** @param {Dart} dart */
export function deepDetails({ rephrasings, meanings }) {
  const texts = (rephrasings ?? []).flatMap((text, i) => [
    html("h3", {}, [`Reworded ${TIMES[i]}`]),
    html("p", { class: "rephrasing" }, [text]),
  ]);
  const trees = meanings.map(({ sentence, nodes }, i) =>
    html("details", i ? { class: "meaning" } : { class: "meaning", open: "" }, [
      html("summary", {}, [sentence]),
      branches(nodes, null),
    ]),
  );
  return [
    ...(texts.length ? [folded("The rewordings", texts)] : []),
    ...(trees.length ? [folded("The meaning of each sentence", [note(TREE_KEY), ...trees])] : []),
  ];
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
          role && html("span", { class: "role" }, [`${roleName(role)} `]),
          html("span", { class: `concept ${change ?? "kept"}` }, [conceptName(concept)]),
          change && html("span", { class: `change ${change}` }, [` ${change}`]),
          branches(nodes, index),
        ])
      : [],
  );
  return items.length ? html("ul", {}, items) : null;
}
