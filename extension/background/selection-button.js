// The button that appears on selecting text is on exactly while Seamline has access to sites.

const ID = "selection-button";
const FILES = ["/page/overlay.js", "/page/button.js"];

export async function syncSelectionButton() {
  const { origins = [] } = await chrome.permissions.getAll();
  await chrome.scripting.unregisterContentScripts({ ids: [ID] }).catch(() => {});
  await chrome.storage.local.set({ selectionButton: { format: 1, on: origins.length > 0 } });
  if (!origins.length) return;
  await chrome.scripting.registerContentScripts([
    { id: ID, js: FILES, matches: origins, allFrames: true },
  ]);
  // Pages that are open already get it too, where they allow it.
  for (const { id: tabId } of await chrome.tabs.query({ url: origins })) {
    if (tabId !== undefined)
      chrome.scripting
        .executeScript({ target: { tabId, allFrames: true }, files: FILES })
        .catch(() => {});
  }
}
