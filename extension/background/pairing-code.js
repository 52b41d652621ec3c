// Pairing by a code, for a Snap or Flatpak browser, which cannot start the native host.

import { Connection, Failure } from "./connection.js";

const KEY = "codePairing";
const FORMAT = 1;
const USUAL_PORT = 47821;

/** @param {string} typed The daemon's port and twelve characters, as a person might type them. */
export async function pairByCode(typed) {
  const plain = typed.toUpperCase().replace(/[\s-]/g, "").replace(/O/g, "0").replace(/[IL]/g, "1");
  const [, port, ...groups] = plain.match(/^(\d{1,5})(\w{4})(\w{4})(\w{4})$/) ?? [];
  if (!port || Number(port) > 65535) throw new Failure("bad_code");
  const secret = await Connection.redeem({
    port: Number(port),
    secret: [port, ...groups].join("-"),
  });
  await chrome.storage.local.set({ [KEY]: { format: FORMAT, port: Number(port), secret } });
}

/**
 * Where a daemon that was paired by a code may be: it takes the usual port whenever that is free.
 * @returns {Promise<import("./connection.js").Pairing[]>}
 */
export async function codePairings() {
  const stored = /** @type {{format: number, port: number, secret: string} | undefined} */ (
    (await chrome.storage.local.get(KEY))[KEY]
  );
  if (stored?.format !== FORMAT) return [];
  return [...new Set([stored.port, USUAL_PORT])].map((port) => ({ port, secret: stored.secret }));
}
