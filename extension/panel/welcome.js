// The page that opens on installing: whether the daemon is reached, and a sample to try.

import { problemCard } from "../shared/wording.js";
import { CheckView } from "./check-view.js";
import { byId } from "./elements.js";
import { summary } from "./findings.js";
import { pairingForm } from "./pairing-form.js";
import { SwitchView } from "./switch-view.js";
import { tell } from "./tell.js";

const retry = byId("retry", HTMLButtonElement);
const offerPairing = pairingForm(testConnection);
const download = new SwitchView(() => {});

async function testConnection() {
  /** @type {DaemonMessage} */
  const answer = await tell({ type: "daemon", request: { type: "list_models" } });
  const model = answer.type === "models" ? answer.models.find(({ active }) => active) : undefined;
  const card =
    answer.type === "error"
      ? problemCard(answer.error)
      : {
          tone: /** @type {const} */ ("human"),
          title: "Seamline is running on this computer",
          notes: [`The active model is ${model?.name}.`],
        };
  byId("connection", HTMLElement).replaceChildren(...summary(card));
  offerPairing(answer);
  retry.hidden = answer.type !== "error";
  // The daemon downloads its first model unasked. Joining in shows how that goes, or why it fails.
  if (model && !model.installed) download.start(model.name);
}

async function offerSample() {
  const view = new CheckView(({ check, isNew }) => {
    // The marked text takes the sample's place.
    byId("sample", HTMLElement).hidden = Boolean(check);
    if (!check || !isNew) return;
    byId("check", HTMLElement).scrollIntoView();
    document.querySelector(".onset")?.scrollIntoView({ block: "nearest" });
  });
  await view.follow((await chrome.tabs.getCurrent())?.id ?? chrome.tabs.TAB_ID_NONE);
  byId("try", HTMLButtonElement).onclick = () => {
    const text = [...byId("sample", HTMLElement).children]
      .map((part) => part.textContent.replace(/\s+/g, " ").trim())
      .join("\n\n");
    tell({ type: "check_text", tabId: view.tabId, title: "The sample", text });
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
