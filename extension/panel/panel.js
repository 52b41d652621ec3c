// The side panel. It follows the window's active tab, or stays with the one named in its address.

import { CheckView, tell } from "./check-view.js";
import { DeepView } from "./deep-view.js";
import { byId } from "./elements.js";
import { modelPicker } from "./model-picker.js";

const paste = byId("paste", HTMLFormElement);
const pasted = byId("pasted", HTMLTextAreaElement);
const pasteToggle = byId("paste-toggle", HTMLButtonElement);
const quotations = byId("quotations", HTMLInputElement);
const refreshModels = modelPicker();
const deep = new DeepView();

/** @param {boolean} open */
function showPasteBox(open) {
  paste.hidden = !open;
  pasteToggle.ariaExpanded = String(open);
}

/** @param {Check | undefined} check */
function offerQuotations(check) {
  const skipped = check?.result?.sentences.some((sentence) => sentence.skipped === "quotation");
  byId("quotations-option", HTMLElement).hidden = !skipped && check?.quotations === undefined;
  quotations.checked = Boolean(check?.quotations);
}

const view = new CheckView((check) => {
  byId("empty", HTMLElement).hidden = Boolean(check);
  if (!check || (check.problem && !check.text)) showPasteBox(true);
  else if (check.result && check.address) showPasteBox(false);
  if (check?.result) refreshModels();
  offerQuotations(check);
  deep.show(check);
});

quotations.onchange = () =>
  tell({ type: "check_again", tabId: view.tabId, quotations: quotations.checked });
pasteToggle.onclick = () => {
  showPasteBox(Boolean(paste.hidden));
  pasted.focus();
};
paste.onsubmit = (event) => {
  event.preventDefault();
  tell({ type: "check_text", tabId: view.tabId, text: pasted.value });
  showPasteBox(false);
  pasteToggle.focus();
};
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
