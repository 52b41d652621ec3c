// What the background has to show, where the panel can read it. Session storage is held in memory,
// is closed to web pages, and outlives the background, which browsers stop when it is idle.

const DROPPED_WHEN_FULL = 8;

/**
 * A tab's last result is kept apart from the attempt at a new one, so that a failure loses nothing.
 * @typedef {{check: Check, attempt: Attempt, deep: Deep}} TabRecords
 */

const KINDS = /** @type {const} */ (["check", "attempt", "deep"]);

/**
 * @template {keyof TabRecords} Kind
 * @param {Kind} kind
 * @param {number} tabId
 */
export async function load(kind, tabId) {
  const stored = await chrome.storage.session.get(`${kind}:${tabId}`);
  return /** @type {TabRecords[Kind] | undefined} */ (stored[`${kind}:${tabId}`]);
}

/**
 * Changes some of a tab's records at once. Null takes one away.
 * @param {number} tabId
 * @param {{[Kind in keyof TabRecords]?: TabRecords[Kind] | null}} records
 */
export async function save(tabId, records) {
  const entries = Object.entries(records).map(([kind, record]) => [`${kind}:${tabId}`, record]);
  try {
    await chrome.storage.session.set(Object.fromEntries(entries));
  } catch {
    // The storage is full, so the oldest checks make room.
    const checks = Object.entries(await chrome.storage.session.get(null))
      .flatMap(([key, value]) => (key.startsWith("check:") && value ? [value] : []))
      .map((value) => /** @type {Check} */ (value))
      .sort((a, b) => a.date.localeCompare(b.date));
    await Promise.all(checks.slice(0, DROPPED_WHEN_FULL).map((other) => forget(other.tabId)));
    await chrome.storage.session.set(Object.fromEntries(entries));
  }
}

/** @param {number} tabId */
export function forget(tabId) {
  return chrome.storage.session.remove(KINDS.map((kind) => `${kind}:${tabId}`));
}

/** @param {(kind: string, tabId: number) => void} listener */
export function onRecordChanged(listener) {
  chrome.storage.session.onChanged.addListener((changes) => {
    for (const [kind, tabId] of Object.keys(changes).map((key) => key.split(":")))
      listener(kind, Number(tabId));
  });
}

/** @param {ModelSwitch} modelSwitch */
export function saveSwitch(modelSwitch) {
  return chrome.storage.session.set({ modelSwitch });
}

export async function loadSwitch() {
  const { modelSwitch } = await chrome.storage.session.get("modelSwitch");
  return /** @type {ModelSwitch | undefined} */ (modelSwitch);
}

/**
 * The one text of a check, or the post of a thread that the person has chosen, if any.
 * @param {Check} check
 * @returns {Judged | undefined}
 */
export function chosenText(check) {
  const text = check.posts ? check.posts[check.chosen ?? -1] : check;
  return text?.result && /** @type {Judged} */ (text);
}
