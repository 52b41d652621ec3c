// Finds the daemon, starts it if need be, and keeps one connection to it. The socket lives in the
// background because browsers keep public pages from reaching loopback.

import { Connection, Failure } from "./connection.js";
import { codePairings } from "./pairing-code.js";

const HOST = "seamline.host";
// Browsers stop the background after 30 s, open socket or not. Calling any extension API resets that.
const KEEP_ALIVE_MS = 20_000;

/** @type {Promise<Connection> | undefined} */
let connecting;

/** The native host starts the daemon if it is not running. */
async function pair() {
  const reply = await chrome.runtime
    .sendNativeMessage(HOST, { type: "pair", version: 1 })
    .catch(async () => {
      throw new Failure((await codePairings()).length ? "not_running" : "not_installed");
    });
  if (reply.error) throw new Failure(reply.error.code, reply.error.message);
  await chrome.storage.session.set({ pairing: reply });
  return reply;
}

/** The host takes a while to run, and starts the daemon, so the known pairings are tried first. */
async function reopen() {
  const { pairing } = await chrome.storage.session.get("pairing");
  const last = /** @type {import("./connection.js").Pairing | undefined} */ (pairing);
  for (const known of [...(last ? [last] : []), ...(await codePairings())]) {
    const connection = await Connection.open(known).catch(() => undefined);
    if (connection) return connection;
  }
}

/** A connection of the caller's own, to a daemon that is started if need be. */
export async function open() {
  return (await reopen()) ?? Connection.open(await pair());
}

/**
 * Asks a daemon that is running. One that the person has quit is not started by this.
 * @param {DaemonRequest} request
 */
export async function peek(request) {
  const current = await connecting?.catch(() => undefined);
  if (current && !current.closed) return current.request(request);
  const connection = await reopen();
  return connection?.request(request).finally(() => connection.close());
}

/** Requests share one attempt to connect. One that fails is not kept, so the next starts afresh. */
function sharedAttempt() {
  return (connecting ??= open().catch((failure) => {
    connecting = undefined;
    throw failure;
  }));
}

async function connect() {
  const attempt = sharedAttempt();
  const connection = await attempt;
  if (!connection.closed) return connection;
  if (connecting === attempt) connecting = undefined;
  return sharedAttempt();
}

/**
 * A request that loses its daemon is made once more, of a new one. A cancel takes effect at once,
 * even while the daemon is still being started.
 * @param {DaemonRequest} request
 * @param {(progress: Progress) => void} [onProgress]
 * @param {AbortSignal} [signal]
 */
export async function ask(request, onProgress, signal) {
  const keepAlive = setInterval(() => chrome.runtime.getPlatformInfo(), KEEP_ALIVE_MS);
  // Progress that was already on its way must not overwrite the news of a cancel.
  /** @param {Progress} progress */
  const report = (progress) => signal?.aborted || onProgress?.(progress);
  const attempt = async () => (await connect()).request(request, report, signal);
  const answer = attempt().catch((failure) => {
    if (failure.code !== "unreachable") throw failure;
    report({ stage: "restarting", done: 0, total: 0 });
    return attempt();
  });
  /** @type {Promise<never>} */
  const cancelled = new Promise((_, reject) =>
    signal?.addEventListener("abort", () => reject(new Failure("cancelled"))),
  );
  try {
    return await Promise.race([answer, cancelled]);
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
