// The page that opens on installing: whether the daemon is reached, and a sample to try.

import { problemCard } from "../shared/wording.js";
import { CheckView, tell } from "./check-view.js";
import { byId } from "./elements.js";
import { summary } from "./findings.js";
import { pairingForm } from "./pairing-form.js";

const retry = byId("retry", HTMLButtonElement);
const offerPairing = pairingForm(testConnection);

async function testConnection() {
  /** @type {DaemonMessage} */
  const answer = await tell({ type: "daemon", request: { type: "list_models" } });
  const model = answer.type === "models" && answer.models.find(({ active }) => active)?.name;
  const card =
    answer.type === "error"
      ? problemCard(answer.error)
      : {
          tone: /** @type {const} */ ("human"),
          title: "Seamline is running on this computer",
          rows: [],
          notes: [`The active model is ${model}.`],
        };
  byId("connection", HTMLElement).replaceChildren(...summary(card));
  offerPairing(answer);
  retry.hidden = answer.type !== "error";
}

async function offerSample() {
  const view = new CheckView();
  await view.follow((await chrome.tabs.getCurrent())?.id ?? chrome.tabs.TAB_ID_NONE);
  byId("try", HTMLButtonElement).onclick = () => {
    const text = [...byId("sample", HTMLElement).children]
      .map((part) => part.textContent)
      .join("\n\n");
    tell({ type: "check_text", tabId: view.tabId, text });
  };
}

async function nameShortcut() {
  const command = (await chrome.commands.getAll()).find(({ name }) => name === "check-origin");
  if (command?.shortcut) byId("shortcut", HTMLElement).textContent = command.shortcut;
}

retry.onclick = testConnection;
testConnection();
offerSample();
nameShortcut();
