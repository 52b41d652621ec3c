// Each tab's latest check, where the panel can read it. Session storage is held in memory, is
// closed to web pages, and outlives the background, which browsers stop when it is idle.

const DROPPED_WHEN_FULL = 8;

/** @param {number} tabId */
export const checkKey = (tabId) => `check:${tabId}`;

/** @param {number} tabId */
export const progressKey = (tabId) => `progress:${tabId}`;

/** @param {number} tabId */
export const deepKey = (tabId) => `deep:${tabId}`;

/**
 * @param {number} tabId
 * @returns {Promise<Check | undefined>}
 */
export async function loadCheck(tabId) {
  const stored = await chrome.storage.session.get(checkKey(tabId));
  return /** @type {Check | undefined} */ (stored[checkKey(tabId)]);
}

/**
 * @param {number} tabId
 * @returns {Promise<Progress | undefined>}
 */
export async function loadProgress(tabId) {
  const stored = await chrome.storage.session.get(progressKey(tabId));
  return /** @type {Progress | undefined} */ (stored[progressKey(tabId)]);
}

/** @param {Check} check */
export async function saveCheck(check) {
  const record = { [checkKey(check.tabId)]: check };
  try {
    await chrome.storage.session.set(record);
  } catch {
    // The storage is full, so the oldest checks make room.
    const stored = Object.entries(await chrome.storage.session.get(null));
    const finished = stored
      .filter(([key]) => key.startsWith("check:"))
      .map(([, value]) => /** @type {Check} */ (value))
      .filter((other) => other.result)
      .sort((a, b) => a.date.localeCompare(b.date));
    await Promise.all(finished.slice(0, DROPPED_WHEN_FULL).map((other) => forget(other.tabId)));
    await chrome.storage.session.set(record);
  }
}

/**
 * @param {number} tabId
 * @param {Progress} progress
 */
export function saveProgress(tabId, progress) {
  return chrome.storage.session.set({ [progressKey(tabId)]: progress });
}

/**
 * @param {number} tabId
 * @returns {Promise<Deep | undefined>}
 */
export async function loadDeep(tabId) {
  const stored = await chrome.storage.session.get(deepKey(tabId));
  return /** @type {Deep | undefined} */ (stored[deepKey(tabId)]);
}

/**
 * @param {number} tabId
 * @param {Deep} deep
 */
export function saveDeep(tabId, deep) {
  return chrome.storage.session.set({ [deepKey(tabId)]: deep });
}

/** @param {number} tabId */
export function forget(tabId) {
  return chrome.storage.session.remove([checkKey(tabId), progressKey(tabId), deepKey(tabId)]);
}
