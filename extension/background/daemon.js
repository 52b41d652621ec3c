// Finds the daemon, starts it if need be, and keeps one connection to it. The socket lives in the
// background because browsers keep public pages from reaching loopback.

import { Connection, Failure } from "./connection.js";

const HOST = "seamline.host";
// Browsers stop the background after 30 s, open socket or not. Calling any extension API resets that.
const KEEP_ALIVE_MS = 20_000;

/** @type {Promise<Connection> | undefined} */
let connecting;

/** The native host starts the daemon if it is not running. */
async function pair() {
  const reply = await chrome.runtime
    .sendNativeMessage(HOST, { type: "pair", version: 1 })
    .catch(() => {
      throw new Failure("not_installed");
    });
  if (reply.error) throw new Failure(reply.error.code, reply.error.message);
  await chrome.storage.session.set({ pairing: reply });
  return reply;
}

async function open() {
  // The host takes a while to run, so the last pairing is tried first.
  const { pairing } = await chrome.storage.session.get("pairing");
  const known = /** @type {import("./connection.js").Pairing | undefined} */ (pairing);
  const connection = known && (await Connection.open(known).catch(() => undefined));
  return connection ?? Connection.open(await pair());
}

/** @returns {Promise<Connection>} */
async function connect() {
  const attempt = (connecting ??= open());
  try {
    const connection = await attempt;
    if (!connection.closed) return connection;
  } catch (failure) {
    if (connecting === attempt) connecting = undefined;
    throw failure;
  }
  if (connecting === attempt) connecting = undefined;
  return (connecting ??= open());
}

/**
 * A request that loses its daemon is made once more, of a new one.
 * @param {DaemonRequest} request
 * @param {(progress: Progress) => void} [onProgress]
 * @param {AbortSignal} [signal]
 */
export async function ask(request, onProgress, signal) {
  const keepAlive = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  const attempt = async () => (await connect()).request(request, onProgress, signal);
  try {
    return await attempt().catch((failure) => {
      if (failure.code !== "unreachable") throw failure;
      onProgress?.({ stage: "restarting", done: 0, total: 0 });
      return attempt();
    });
  } finally {
    clearInterval(keepAlive);
  }
}

/**
 * @param {unknown} failure
 * @returns {Problem}
 */
export function asProblem(failure) {
  return failure instanceof Failure
    ? { code: failure.code, message: failure.message }
    : { code: "internal", message: String(failure) };
}
