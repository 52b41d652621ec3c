// The ways in. Listeners are added at the top level, so that they wake a stopped background.

import { cancel, checkAgain, choosePost, dismiss, runCheck, tabClosed } from "./checks.js";
import { ask, asProblem, peek } from "./daemon.js";
import { cancelDeep, runDeep } from "./deep.js";
import { exportAddress } from "./google-docs.js";
import { cancelSwitch, switchModel } from "./models.js";
import { pairByCode } from "./pairing-code.js";
import { openPanel, tabIdOf } from "./panel.js";
import { syncSelectionButton } from "./selection-button.js";
import { hasSelection, looksUnmarkable, readTab } from "./sources.js";

/**
 * @param {chrome.tabs.Tab | undefined} tab
 * @param {Scope} scope
 * @param {{frameId?: number, selectionText?: string, pageUrl?: string, panelOpen?: boolean}} how
 */
async function checkTab(tab, scope, { frameId, selectionText, pageUrl, panelOpen }) {
  const address = tab?.url ?? pageUrl ?? null;
  const about = { address, title: tab?.title || URL.parse(address ?? "")?.host || "This page" };
  const unshown = await runCheck(await tabIdOf(tab), about, (check, request) =>
    readTab(check, request, { scope, frameId: frameId ?? null, copy: selectionText }),
  );
  if (unshown && !panelOpen) await openPanel(tab);
}

async function addMenuItems() {
  await chrome.contextMenus.removeAll();
  chrome.contextMenus.create({
    id: "check-origin",
    title: "Check origin",
    contexts: ["selection"],
  });
  chrome.contextMenus.create({
    id: "check-page",
    title: "Check this page",
    contexts: ["page", "action"],
  });
}

chrome.runtime.onInstalled.addListener(({ reason }) => {
  addMenuItems();
  syncSelectionButton();
  if (reason === "install") chrome.tabs.create({ url: "/panel/welcome.html" });
});
chrome.runtime.onStartup.addListener(addMenuItems);
chrome.permissions.onAdded.addListener(syncSelectionButton);
chrome.permissions.onRemoved.addListener(syncSelectionButton);
chrome.tabs.onRemoved.addListener(tabClosed);

chrome.contextMenus.onClicked.addListener((click, tab) => {
  const whole = click.menuItemId === "check-page";
  const panelOpen = whole || looksUnmarkable(click, tab);
  if (panelOpen) openPanel(tab);
  checkTab(
    tab,
    whole ? "page" : "selection",
    whole ? { panelOpen } : { frameId: 0, ...click, panelOpen },
  );
});

chrome.commands.onCommand.addListener((_, tab) => {
  const panelOpen = Boolean(exportAddress(tab?.url));
  if (panelOpen) openPanel(tab);
  checkTab(tab, "selection", { panelOpen });
});

chrome.action.onClicked.addListener(async (tab) => {
  openPanel(tab);
  chrome.action.setBadgeText({ tabId: tab.id, text: "" });
  // With nothing selected this only opens the panel, and leaves the tab's last result in it.
  if (await hasSelection(await tabIdOf(tab))) await checkTab(tab, "selection", { panelOpen: true });
});

/**
 * @param {Ask} message
 * @param {chrome.tabs.Tab} tab
 * @param {number} frameId
 */
function fromPage(message, tab, frameId) {
  const tabId = tab.id ?? chrome.tabs.TAB_ID_NONE;
  switch (message.type) {
    case "open_panel":
      openPanel(tab);
      return choosePost(tabId, message.post);
    case "check_selection":
      return checkTab(tab, "selection", { frameId });
    case "dismiss":
      return dismiss(tabId, message.id);
  }
}

/** @param {Ask} message */
async function fromPanel(message) {
  switch (message.type) {
    case "check_page":
      return checkTab(await chrome.tabs.get(message.tabId), "page", { panelOpen: true });
    case "check_text":
      return runCheck(message.tabId, { title: message.title, text: message.text });
    case "check_again":
      return checkAgain(message.tabId, message.quotations);
    case "cancel":
      return cancel(message.tabId);
    case "deep_check":
      return runDeep(message.tabId, message.install);
    case "cancel_deep":
      return cancelDeep(message.tabId);
    case "clear":
      return dismiss(message.tabId);
    case "choose_post":
      return choosePost(message.tabId, message.post);
    case "use_model":
      return switchModel(message.name);
    case "cancel_model":
      return cancelSwitch();
    case "daemon":
      return ask(message.request);
    case "peek_models":
      return peek({ type: "list_models" });
    case "pair":
      return pairByCode(message.code);
  }
}

chrome.runtime.onMessage.addListener((message, sender, reply) => {
  if (sender.url?.startsWith(chrome.runtime.getURL(""))) {
    fromPanel(message).then(reply, (failure) =>
      reply({ type: "error", id: null, error: asProblem(failure) }),
    );
    return true;
  }
  if (sender.tab) fromPage(message, sender.tab, sender.frameId ?? 0);
});
