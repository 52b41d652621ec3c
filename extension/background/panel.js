// Opens the side panel, or the sidebar in Firefox.

/**
 * Browsers open their panel only in direct answer to a click or a key, so this must be called
 * before any `await`. Where that is too late, the panel opens in a small window instead.
 * @param {chrome.tabs.Tab | undefined} tab
 */
export async function openPanel(tab) {
  try {
    if (!chrome.sidePanel) await browser.sidebarAction.open();
    else
      await chrome.sidePanel.open({
        windowId: tab && tab.windowId >= 0 ? tab.windowId : chrome.windows.WINDOW_ID_CURRENT,
      });
  } catch {
    const url = chrome.runtime.getURL(`panel/panel.html?tab=${await tabIdOf(tab)}`);
    await chrome.windows.create({ url, type: "popup", width: 440, height: 780 });
  }
}

/**
 * A PDF viewer's tab may come with an id of -1.
 * @param {chrome.tabs.Tab | undefined} tab
 */
export async function tabIdOf(tab) {
  if (tab?.id !== undefined && tab.id >= 0) return tab.id;
  const [active] = await chrome.tabs.query({ active: true, lastFocusedWindow: true });
  return active?.id ?? chrome.tabs.TAB_ID_NONE;
}
