// The side panel. It follows the window's active tab, or stays with the one named in its address.

import { chosenText } from "../shared/records.js";
import { suggestsPasting } from "../shared/wording.js";
import { CheckView } from "./check-view.js";
import { DeepView } from "./deep-view.js";
import { byId } from "./elements.js";
import { modelPicker } from "./model-picker.js";
import { pasteBox } from "./paste-box.js";
import { tell } from "./tell.js";

const quotations = byId("quotations", HTMLInputElement);
const refreshModels = modelPicker();
const deep = new DeepView();
const offerPasting = pasteBox((text) =>
  tell({ type: "check_text", tabId: view.tabId, title: "Pasted text", text }),
);
/** @type {Map<string, number>} How far each tab's result, or each post of it, was scrolled. */
const scrolled = new Map();
let showing = "";

/** @param {Check | undefined} check */
function offerQuotations(check) {
  const result = check && chosenText(check)?.result;
  const skipped = result?.sentences.some((sentence) => sentence.skipped === "quotation");
  byId("quotations-option", HTMLElement).hidden = !skipped && check?.quotations === undefined;
  quotations.checked = Boolean(check?.quotations);
}

const view = new CheckView(async ({ check, attempt, isNew }) => {
  byId("empty", HTMLElement).hidden = Boolean(check || attempt);
  const unreadable = attempt?.problem && suggestsPasting(attempt.problem);
  if (unreadable || !(check || attempt)) offerPasting(true);
  else if (isNew || !check) offerPasting(false);
  if (!isNew) return;
  if (check) refreshModels();
  offerQuotations(check);
  showing = "";
  await deep.show(check);
  showing = check ? `${check.id} ${check.chosen}` : "";
  scrollTo(0, attempt ? 0 : (scrolled.get(showing) ?? 0));
});

addEventListener("scroll", () => showing && scrolled.set(showing, scrollY));
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") tell({ type: "clear", tabId: view.tabId });
});
quotations.onchange = () =>
  tell({ type: "check_again", tabId: view.tabId, quotations: quotations.checked });
byId("check-page", HTMLButtonElement).onclick = () =>
  tell({ type: "check_page", tabId: view.tabId });
byId("check-files", HTMLButtonElement).onclick = () =>
  chrome.tabs.create({ url: "/files/files.html" });

async function setUpSelectionButton() {
  const option = byId("selection-button", HTMLInputElement);
  const sites = { origins: chrome.runtime.getManifest().optional_host_permissions };
  option.checked = await chrome.permissions.contains(sites);
  option.onchange = async () => {
    await (option.checked ? chrome.permissions.request(sites) : chrome.permissions.remove(sites));
    option.checked = await chrome.permissions.contains(sites);
  };
}

async function followTab() {
  const pinned = new URLSearchParams(location.search).get("tab");
  if (pinned) return view.follow(Number(pinned));
  const [active] = await chrome.tabs.query({ active: true, currentWindow: true });
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
    if (windowId === active.windowId) view.follow(tabId);
  });
  return view.follow(active.id ?? chrome.tabs.TAB_ID_NONE);
}

addEventListener("focus", refreshModels);
refreshModels();
setUpSelectionButton();
followTab();
