// The active model, and a way to switch it.

import { problemCard } from "../shared/wording.js";
import { byId, html } from "./elements.js";
import { pairingForm } from "./pairing-form.js";
import { megabytes, SwitchView } from "./switch-view.js";
import { tell } from "./tell.js";

// The tray and the command line switch models too.
const LOOK_AGAIN_MS = 2000;

/** @returns {() => Promise<void>} Asks the daemon again. */
export function modelPicker() {
  const picker = byId("model", HTMLSelectElement);
  const note = byId("model-note", HTMLElement);
  const offerPairing = pairingForm(refresh);
  const switching = new SwitchView(refresh);
  /** @type {Model[]} */
  let known = [];

  /** @param {Model[]} models */
  function show(models) {
    known = models;
    const options = models.map(({ name, installed, size }) =>
      html("option", { value: name }, [installed ? name : `${name} (${megabytes(size)})`]),
    );
    const active = models.find((each) => each.active);
    // Touching the options would close the list while the person is choosing.
    const changed = options.map(({ text }) => text).join("") !== picker.textContent;
    if (changed) picker.replaceChildren(...options);
    const chosen = switching.pending ?? active?.name ?? "";
    if (picker.value !== chosen) picker.value = chosen;
    picker.title = active?.description ?? "";
    picker.disabled = false;
    note.textContent = "";
  }

  async function refresh() {
    /** @type {DaemonMessage} */
    const answer = await tell({ type: "daemon", request: { type: "list_models" } });
    offerPairing(answer);
    if (answer.type === "models") show(answer.models);
    else if (answer.type === "error") {
      const { title, notes } = problemCard(answer.error);
      picker.replaceChildren(html("option", {}, ["unavailable"]));
      picker.disabled = true;
      note.textContent = `${title}. ${notes.join(" ")}`;
    }
  }

  picker.onchange = () => switching.choose(known[picker.selectedIndex]);

  setInterval(async () => {
    /** @type {DaemonMessage | undefined} */
    const answer = document.hidden ? undefined : await tell({ type: "peek_models" });
    if (answer?.type !== "models") return;
    offerPairing(answer);
    show(answer.models);
  }, LOOK_AGAIN_MS);
  return refresh;
}
