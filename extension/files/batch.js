// The page's batch, as the daemon holds it. The page has a socket of its own, so that closing the
// page is what makes the daemon forget the files.

import { open } from "../background/daemon.js";

// In Base64 this fills four fifths of a message.
const PIECE_BYTES = 1_500_000;

/** @typedef {(message: BatchMessage) => void} Watch */

export class Batch {
  /** @type {ChosenFile[]} */
  files = [];
  /** @type {Promise<import("../background/connection.js").Connection> | undefined} */
  #connecting;
  /** What the daemon's batch was opened with, and how many of the files it has. */
  #opened = { options: "", files: 0 };

  /**
   * Returns how many were here already.
   * @param {ChosenFile[]} chosen
   */
  add(chosen) {
    /** @param {ChosenFile} each */
    const key = ({ name, file }) => JSON.stringify([name, file?.size, file?.lastModified]);
    const known = new Set(this.files.map(key));
    const fresh = chosen.filter((each) => !known.has(key(each)));
    this.files = [...this.files, ...fresh];
    return chosen.length - fresh.length;
  }

  /** Empties the daemon's batch, and has it load the model while files are being chosen. */
  async reopen() {
    this.#opened.options = "";
    await this.#connect();
    await this.#ask({ type: "open_batch" });
  }

  /**
   * Sends what the daemon does not have yet, and checks what has no result.
   * @param {BatchOptions} options
   * @param {{onEmptied: () => void, onNews: Watch}} watchers
   * @param {AbortSignal} signal
   */
  async run({ column, pool, ...options }, { onEmptied, onNews }, signal) {
    await this.#connect();
    const wanted = JSON.stringify([column, pool]);
    let sent = this.#opened.files;
    if (this.#opened.options !== wanted) {
      await this.#ask({ type: "open_batch", column, pool }, undefined, signal);
      onEmptied();
      sent = 0;
    }
    // If this is cut short, the daemon may hold part of a zip, and the next run must begin anew.
    this.#opened = { options: "", files: 0 };
    const { files } = this;
    for (; sent < files.length; sent++) {
      onNews({ stage: "reading", done: sent, total: files.length });
      await this.#upload(files[sent], {}, ({ rows }) => onNews({ rows }), signal);
    }
    this.#opened = { options: wanted, files: sent };
    onNews(await this.#ask({ type: "check_batch", ...options }, onNews, signal));
  }

  /** @param {File} file */
  async textOf(file) {
    await this.#connect();
    return (await this.#upload({ name: file.name, file }, { assignment: true })).text ?? "";
  }

  /**
   * @param {BatchFormat} format
   * @param {number} [row] For this one's own report.
   */
  async save(format, row) {
    /** @type {Uint8Array<ArrayBuffer>[]} */
    const pieces = [];
    const { name = "" } = await this.#ask({ type: "save_batch", format, row }, ({ data = "" }) =>
      pieces.push(Uint8Array.from(atob(data), (character) => character.charCodeAt(0))),
    );
    return new File(pieces, name, {
      type: format === "zip" ? "application/zip" : `text/${format}`,
    });
  }

  /**
   * @param {ChosenFile} chosen
   * @param {{assignment?: boolean}} role
   * @param {Watch} [watch]
   * @param {AbortSignal} [signal]
   */
  async #upload({ name, file, alone }, role, watch, signal) {
    const about = { type: "add_file", name, size: file?.size ?? 0, alone, ...role };
    for (let offset = 0; ; offset += PIECE_BYTES) {
      const data = await base64(file?.slice(offset, offset + PIECE_BYTES));
      const piece = { ...about, offset, data: data ?? "", unreadable: data === null };
      const answer = await this.#ask(piece, watch, signal);
      if (answer.added) return answer;
    }
  }

  async #connect() {
    const connection = await this.#connecting?.catch(() => undefined);
    if (connection && !connection.closed) return;
    this.#opened.options = "";
    await (this.#connecting = open());
  }

  /**
   * @param {{type: string, [field: string]: unknown}} request
   * @param {Watch} [watch]
   * @param {AbortSignal} [signal]
   */
  async #ask(request, watch, signal) {
    const connection = await (this.#connecting ??= open());
    const onProgress = /** @type {((progress: object) => void) | undefined} */ (watch);
    try {
      return /** @type {BatchMessage} */ (await connection.request(request, onProgress, signal));
    } catch (failure) {
      // The files went with the batch's process.
      if (Object(failure).code === "worker_crashed") connection.close();
      throw failure;
    }
  }
}

/**
 * Null if it cannot be read.
 * @param {Blob | undefined} blob
 * @returns {Promise<string | null>}
 */
function base64(blob) {
  return new Promise((resolve) => {
    if (!blob) return resolve(null);
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = () => resolve(null);
    reader.readAsDataURL(blob);
  });
}
