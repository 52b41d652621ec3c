// Lists the passages that stand in most of the texts, each of which can be put back.

import { byId, html } from "../panel/elements.js";

export class SharedPassages {
  /** @type {Set<string>} */
  kept = new Set();
  #list = byId("shared-list", HTMLElement);
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
  }

  clear() {
    this.kept.clear();
    this.show([]);
  }

  /** @param {SharedPassage[]} passages */
  show(passages) {
    const buttons = () => [...this.#list.querySelectorAll("button")];
    const focused = buttons().findIndex((button) => button === document.activeElement);
    byId("shared", HTMLElement).hidden = !passages.length;
    this.#list.replaceChildren(...passages.map((passage) => this.#item(passage)));
    buttons()[focused]?.focus();
  }

  /** @param {SharedPassage} passage */
  #item({ text, holders, ignored }) {
    const button = html("button", { type: "button" }, [ignored ? "Put it back" : "Ignore it"]);
    button.onclick = () => {
      if (ignored) this.kept.add(text);
      else this.kept.delete(text);
      this.#onChange();
    };
    const state = `${ignored ? "Ignored" : "Checked"}, in ${holders.toLocaleString("en")} texts`;
    return html("li", {}, [
      html("details", {}, [
        html("summary", {}, [html("strong", {}, [state]), `: ${text.slice(0, 200)}`]),
        html("blockquote", {}, [text]),
      ]),
      button,
    ]);
  }
}
