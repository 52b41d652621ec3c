// Shows a check that is under way or has failed, in the element #attempt.

import { problemCard, progressCard } from "../shared/wording.js";
import { byId, html } from "./elements.js";
import { say, showShare, summary } from "./findings.js";

export class AttemptView {
  #box = byId("attempt", HTMLElement);
  #status = html("div", { role: "status" });
  #meter = html("progress", { "aria-label": "Progress" });
  #button = html("button", { type: "button" }, ["Cancel"]);
  #actions = html("div", { class: "actions" }, [this.#button]);

  /** @param {() => void} cancel */
  constructor(cancel) {
    this.#button.onclick = cancel;
    this.#box.append(this.#status, this.#meter, this.#actions);
  }

  /** @param {Attempt} [attempt] */
  show(attempt) {
    const { progress, problem } = attempt ?? {};
    const card = progress ? progressCard(progress) : problem && problemCard(problem);
    this.#box.hidden = !card;
    this.#meter.hidden = this.#actions.hidden = !progress;
    say(this.#status, card ? summary(card) : []);
    showShare(this.#meter, typeof card?.progress === "number" ? card.progress : undefined);
  }
}
