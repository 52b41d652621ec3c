// The box for a pairing code. It is shown only when this browser cannot reach the daemon by itself.

import { problemCard } from "../shared/wording.js";
import { tell } from "./check-view.js";
import { byId, html } from "./elements.js";

/**
 * Fills the form #pairing.
 * @param {() => void} onPaired
 * @returns {(answer: DaemonMessage) => void} To be given each answer of the daemon.
 */
export function pairingForm(onPaired) {
  const form = byId("pairing", HTMLFormElement);
  const code = html("input", {
    id: "code",
    required: "",
    autocomplete: "off",
    spellcheck: "false",
  });
  const note = html("p", { class: "note", role: "status" });
  form.append(
    html("label", { for: "code" }, ["Pairing code, for a Snap or Flatpak browser"]),
    html("p", { class: "note" }, ["In Seamline's tray menu, choose “Pair a browser”."]),
    code,
    html("button", { class: "primary" }, ["Pair"]),
    note,
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    /** @type {DaemonMessage | undefined} */
    const answer = await tell({ type: "pair", code: code.value });
    if (answer?.type === "error") note.textContent = problemCard(answer.error).notes.join(" ");
    else {
      code.value = note.textContent = "";
      onPaired();
    }
  };
  return (answer) => {
    const unpaired = ["not_installed", "not_running"];
    form.hidden = answer.type !== "error" || !unpaired.includes(answer.error.code);
  };
}
