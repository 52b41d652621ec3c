// Shows one tab's check, in the elements #attempt, #check and #findings.

import { chosenText, load, onRecordChanged } from "../shared/records.js";
import { NOTES, textCard, threadCard } from "../shared/wording.js";
import { AttemptView } from "./attempt-view.js";
import { byId, html } from "./elements.js";
import { details, note, postList, summary } from "./findings.js";
import { makeChoosable } from "./marked-text.js";
import { saveReport } from "./report.js";
import { tell } from "./tell.js";
import { isAboutAnEarlierPage, revealOnPage } from "./whereabouts.js";

const LOOK_AGAIN_MS = 500;

/**
 * @typedef {object} View What is being shown.
 * @property {Check} [check]
 * @property {Attempt} [attempt]
 * @property {boolean} isNew Whether it is another result than before, or another post.
 */

export class CheckView {
  /** @type {number} */
  tabId = chrome.tabs.TAB_ID_NONE;
  #turn = 0;
  /** @type {Check | undefined} */
  #check;
  #drawn = "";
  #attempt = new AttemptView(() => tell({ type: "cancel", tabId: this.tabId }));
  #status = byId("status", HTMLElement);
  #whose = byId("whose", HTMLElement);
  #actions = byId("actions", HTMLElement);
  #findings = byId("findings", HTMLElement);
  #failed = false;
  #onShown;

  /** @param {(view: View) => void} onShown */
  constructor(onShown) {
    this.#onShown = onShown;
    onRecordChanged((kind, tabId) => tabId === this.tabId && kind !== "deep" && this.#render());
    setInterval(() => document.hidden || this.#sayWhose(), LOOK_AGAIN_MS);
  }

  /** @param {number} tabId */
  follow(tabId) {
    this.tabId = tabId;
    return this.#render();
  }

  async #render() {
    const turn = ++this.#turn;
    const [last, attempt] = await Promise.all([
      load("check", this.tabId),
      load("attempt", this.tabId),
    ]);
    if (turn !== this.#turn) return;
    // While a text is being checked, the verdict on the one before it would pass for its own.
    const check = (attempt?.progress ? undefined : last) ?? undefined;
    const identity = check ? `${check.id} ${check.date} ${check.chosen}` : "";
    const isNew = identity !== this.#drawn;
    this.#attempt.show(attempt);
    this.#failed = Boolean(attempt?.problem);
    if (isNew) {
      [this.#check, this.#drawn] = [check, identity];
      this.#draw(check);
    }
    this.#sayWhose();
    this.#onShown({ check, attempt, isNew });
  }

  /** @param {Check} [check] */
  #draw(check) {
    const box = byId("check", HTMLElement);
    box.hidden = !check;
    for (const part of [this.#status, this.#whose, this.#actions, this.#findings])
      part.replaceChildren();
    const text = check && chosenText(check);
    if (text) this.#drawText(check, text);
    else if (check) this.#drawThread(check, /** @type {Judged[]} */ (check.posts));
    // The control that led here is gone, and would leave the keyboard at the top of the panel.
    if (document.hasFocus() && document.activeElement === document.body)
      box.focus({ preventScroll: true });
  }

  /**
   * @param {Check} check
   * @param {Judged} judged
   */
  #drawText(check, judged) {
    this.#findings.append(...details(judged));
    /** @param {Passage} passage */
    const reveal = async (passage) => {
      if (await revealOnPage(check, passage)) return;
      const sentence = this.#findings.querySelector(`[data-start="${passage.start}"]`);
      sentence?.scrollIntoView({ block: "center" });
    };
    this.#status.append(...summary(textCard(check, judged), reveal));

    const save = html("button", { type: "button" }, ["Save report"]);
    const outcome = html("span", { class: "note", role: "status" });
    save.onclick = async () => (outcome.textContent = await saveReport(check, judged));
    const back = html("button", { type: "button" }, ["All posts"]);
    back.onclick = () => tell({ type: "choose_post", tabId: check.tabId });
    this.#actions.append(outcome, ...(check.posts ? [back] : []), save);

    const text = this.#findings.querySelector(".text:has(.sentence)");
    if (check.frameId !== null && text instanceof HTMLElement)
      makeChoosable(text, (span) => revealOnPage(check, span));
  }

  /**
   * @param {Check} check
   * @param {Judged[]} posts
   */
  #drawThread(check, posts) {
    this.#status.append(...summary(threadCard(check, posts)));
    /** @param {number} post */
    const choose = (post) => {
      tell({ type: "choose_post", tabId: check.tabId, post });
      const { sentences } = posts[post].result;
      const opening = sentences.find(({ skipped }) => !skipped) ?? sentences[0];
      if (opening) revealOnPage(check, opening, post);
    };
    this.#findings.append(postList(posts, choose));
  }

  /** Says so when the result is not about what the person is looking at. */
  async #sayWhose() {
    const check = this.#check;
    const earlier = check && (await isAboutAnEarlierPage(check));
    if (!check || check !== this.#check) return;
    const words = earlier ? NOTES.earlier_page : this.#failed ? NOTES.earlier_result : "";
    if (words !== this.#whose.textContent) this.#whose.replaceChildren(words && note(words));
  }
}
