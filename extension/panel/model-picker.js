// The active model, and a way to switch it.

import { problemCard } from "../shared/wording.js";
import { tell } from "./check-view.js";
import { byId, html } from "./elements.js";

/** @returns {() => Promise<void>} Asks the daemon again, since a command may switch models too. */
export function modelPicker() {
  const picker = byId("model", HTMLSelectElement);
  const note = byId("model-note", HTMLElement);
  let turn = 0;

  /** @param {DaemonRequest} request */
  async function update(request) {
    const mine = ++turn;
    /** @type {DaemonMessage} */
    const answer = await tell({ type: "daemon", request });
    if (mine !== turn) return;
    picker.disabled = answer.type !== "models";
    if (answer.type === "error") {
      const { title, notes } = problemCard(answer.error);
      picker.replaceChildren(html("option", {}, ["unavailable"]));
      note.textContent = `${title}. ${notes.join(" ")}`;
    } else if (answer.type === "models") {
      const options = answer.models.map(({ name, installed }) =>
        html("option", { value: name }, [installed ? name : `${name} (download)`]),
      );
      // Replacing the options would close the list while the person is choosing.
      if (options.map(({ text }) => text).join("") !== picker.textContent)
        picker.replaceChildren(...options);
      const active = answer.models.find((model) => model.active);
      picker.value = active?.name ?? "";
      picker.title = active?.description ?? "";
      note.textContent =
        request.type === "use_model" ? `The next check uses ${request.name}. ${picker.title}` : "";
    }
  }

  picker.onchange = () => update({ type: "use_model", name: picker.value });
  return () => update({ type: "list_models" });
}
