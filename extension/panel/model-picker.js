// The active model, and a way to switch it.

import { problemCard } from "../shared/wording.js";
import { tell } from "./check-view.js";
import { byId, html } from "./elements.js";
import { pairingForm } from "./pairing-form.js";

// The tray and the command line switch models too.
const LOOK_AGAIN_MS = 2000;

/** @returns {() => Promise<void>} Asks the daemon again. */
export function modelPicker() {
  const picker = byId("model", HTMLSelectElement);
  const note = byId("model-note", HTMLElement);
  const offerPairing = pairingForm(refresh);
  /** @type {string | null} */
  let switchingTo = null;
  let active = "";

  /** @param {Model[]} models */
  function show(models) {
    const options = models.map(({ name, installed, size }) =>
      html("option", { value: name }, [
        installed ? name : `${name} (download ${Math.round(size / 1e6)} MB)`,
      ]),
    );
    const model = models.find((each) => each.active);
    // Touching the options would close the list while the person is choosing.
    const changed = options.map(({ text }) => text).join("") !== picker.textContent;
    if (changed) picker.replaceChildren(...options);
    if (!switchingTo && (picker.disabled || model?.name !== active)) note.textContent = "";
    active = model?.name ?? "";
    if (picker.value !== (switchingTo ?? active)) picker.value = switchingTo ?? active;
    picker.title = model?.description ?? "";
    picker.disabled = false;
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

  picker.onchange = async () => {
    const name = (switchingTo = picker.value);
    note.textContent = `Switching to ${name}. Checks use ${active} until it is ready.`;
    /** @type {DaemonMessage | undefined} */
    const answer = await tell({ type: "daemon", request: { type: "use_model", name } }).catch(
      // Browsers drop an answer that takes minutes. The daemon goes on, and is asked again below.
      () => undefined,
    );
    if (switchingTo !== name) return;
    switchingTo = null;
    if (answer?.type === "models") {
      show(answer.models);
      note.textContent = `The next check uses ${name}. ${picker.title}`;
    } else if (answer?.type === "error") {
      picker.value = active;
      note.textContent = `Checks still use ${active}. ${problemCard(answer.error).notes.join(" ")}`;
    }
  };

  setInterval(async () => {
    /** @type {DaemonMessage | undefined} */
    const answer = document.hidden ? undefined : await tell({ type: "peek_models" });
    if (answer?.type !== "models") return;
    offerPairing(answer);
    show(answer.models);
  }, LOOK_AGAIN_MS);
  return refresh;
}
