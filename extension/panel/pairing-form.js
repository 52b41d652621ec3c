// The box for a pairing code. It is shown only when this browser cannot reach the daemon by itself.

import { problemCard } from "../shared/wording.js";
import { byId, html } from "./elements.js";
import { tell } from "./tell.js";

/**
 * Fills the element #pairing.
 * @param {() => void} onPaired
 * @returns {(answer: DaemonMessage) => void} To be given each answer of the daemon.
 */
export function pairingForm(onPaired) {
  const code = html("input", {
    id: "code",
    required: "",
    autocomplete: "off",
    spellcheck: "false",
  });
  const note = html("p", { class: "note", role: "status" });
  const form = html("form", { hidden: "" }, [
    html("label", { for: "code" }, ["Pairing code, for a Snap or Flatpak browser"]),
    html("p", { class: "note" }, ["In Seamline's tray menu, choose “Pair a browser”."]),
    code,
    html("button", { class: "primary" }, ["Pair"]),
  ]);
  byId("pairing", HTMLElement).append(form, note);
  form.onsubmit = async (event) => {
    event.preventDefault();
    /** @type {DaemonMessage | undefined} */
    const answer = await tell({ type: "pair", code: code.value });
    if (answer?.type === "error") note.textContent = problemCard(answer.error).notes.join(" ");
    else {
      code.value = "";
      note.textContent = "Paired. This browser can now use Seamline.";
      onPaired();
    }
  };
  return (answer) => {
    const unpaired = ["not_installed", "not_running"];
    form.hidden = answer.type !== "error" || !unpaired.includes(answer.error.code);
  };
}
