// Calls the scripts in page/ inside a tab. Any call may be refused: a tab can close or navigate,
// and some pages and frames are closed to extensions.

// These are classic scripts. A module would have to be offered to every site as a web-accessible
// resource, which tells the site that its reader has Seamline.
const READING = ["tree", "selection", "pieces", "reader", "roles", "markup"];
const SHOWING = ["sight", "anchor", "overlay", "marks", "placement", "card", "badges", "display"];
const SCRIPTS = [...READING, ...SHOWING, "main"].map((name) => `/page/${name}.js`);

/**
 * @template {keyof typeof seamline} Name
 * @typedef {NonNullable<Awaited<ReturnType<(typeof seamline)[Name]>>>} Answer
 */

/**
 * @template {keyof typeof seamline} Name
 * @param {chrome.scripting.InjectionTarget} target
 * @param {Name} name
 * @param {Parameters<(typeof seamline)[Name]>} args
 * @returns {Promise<{frameId: number, value: Answer<Name>}[]>} Of the frames that said something.
 */
export async function call(target, name, ...args) {
  /** @type {(name: Name, args: unknown[]) => unknown} */
  const func = (name, args) => globalThis.seamline && Reflect.apply(seamline[name], null, args);
  try {
    const frames = await chrome.scripting.executeScript({
      target,
      func,
      args: [name, args],
      injectImmediately: true,
    });
    return frames.flatMap(({ frameId, result }) =>
      result ? [{ frameId, value: /** @type {Answer<Name>} */ (result) }] : [],
    );
  } catch {
    return [];
  }
}

/**
 * @param {number} tabId
 * @param {number | null} frameId Null for every frame that allows it.
 * @returns {chrome.scripting.InjectionTarget}
 */
export function frame(tabId, frameId) {
  return frameId === null ? { tabId, allFrames: true } : { tabId, frameIds: [frameId] };
}

/** @param {chrome.scripting.InjectionTarget} target */
export async function inject(target) {
  await chrome.scripting
    .executeScript({ target, files: SCRIPTS, injectImmediately: true })
    .catch(() => {});
}
