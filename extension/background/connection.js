// One socket to the daemon, on which both ends have proved the secret.

const VERSION = 1;
const HANDSHAKE_MS = 10_000;
// Pings are counted, and not timed, so that a computer's sleep is not taken for a frozen daemon.
const PING_MS = 2000;
const MOST_UNANSWERED_PINGS = 5;

export class Failure extends Error {
  /**
   * @param {string} code
   * @param {string} [message]
   */
  constructor(code, message = "") {
    super(message);
    this.code = code;
  }
}

/** @typedef {{port: number, secret: string}} Pairing */

/** @param {Uint8Array} bytes */
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const newNonce = () => hex(crypto.getRandomValues(new Uint8Array(16)));

/**
 * @param {Pairing} pairing
 * @param {"daemon" | "client"} role
 * @param {string} nonces The client's, then the daemon's.
 */
async function proof({ port, secret }, role, nonces) {
  const encoder = new TextEncoder();
  const algorithm = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", encoder.encode(secret), algorithm, false, [
    "sign",
  ]);
  const statement = encoder.encode(`seamline/${VERSION} ${role} ${port} ${nonces}`);
  return hex(new Uint8Array(await crypto.subtle.sign("HMAC", key, statement)));
}

export class Connection {
  /** @type {Map<string | null, (message: DaemonMessage) => void>} */
  #listeners = new Map();
  #socket;
  #maxCharacters = 0;
  #unansweredPings = 0;
  #pinger = 0;

  /** @param {number} port */
  constructor(port) {
    this.#socket = new WebSocket(`ws://127.0.0.1:${port}/v1/ws`);
    this.#socket.onmessage = ({ data }) => {
      this.#unansweredPings = 0;
      try {
        const message = JSON.parse(data);
        this.#listeners.get(message.id ?? null)?.(message);
      } catch {
        this.#fail("impostor");
      }
    };
    this.#socket.onclose = () => this.#fail("unreachable");
  }

  get closed() {
    return this.#socket.readyState !== WebSocket.OPEN;
  }

  close() {
    this.#socket.close();
  }

  /** @param {Pairing} pairing */
  static async open(pairing) {
    const connection = new Connection(pairing.port);
    await connection.#promptly(connection.#shakeHands(pairing));
    return connection;
  }

  /**
   * Trades a pairing code for the daemon's secret. Neither end sends the code itself.
   * @param {Pairing} code
   */
  static async redeem(code) {
    const [connection, nonce] = [new Connection(code.port), newNonce()];
    connection.#socket.onopen = async () =>
      connection.#send({
        type: "pair",
        nonce,
        proof: await proof(code, "client", `${nonce} pair`),
      });
    const answer = await connection.#promptly(connection.#answer(null)).catch(() => undefined);
    connection.#socket.close();
    if (answer?.type !== "paired") throw new Failure("bad_code");
    if (answer.proof !== (await proof(code, "daemon", `${nonce} ${answer.secret}`)))
      throw new Failure("impostor");
    return answer.secret;
  }

  /**
   * @template T
   * @param {Promise<T>} exchange
   */
  async #promptly(exchange) {
    const timer = setTimeout(() => this.#fail("frozen"), HANDSHAKE_MS);
    try {
      return await exchange;
    } catch (failure) {
      this.#socket.close();
      throw failure;
    } finally {
      clearTimeout(timer);
    }
  }

  /**
   * @param {{type: string, text?: string, [field: string]: unknown}} request
   * @param {(progress: Progress) => void} [onProgress]
   * @param {AbortSignal} [signal]
   */
  async request(request, onProgress, signal) {
    if (signal?.aborted) throw new Failure("cancelled");
    if (this.closed) throw new Failure("unreachable");
    // Far past the limit the daemon would not read the message at all, and could not say why.
    const [limit, text] = [this.#maxCharacters, request.text ?? ""];
    if (text.length > limit && [...text].length > limit) {
      const most = limit.toLocaleString("en");
      throw new Failure("too_long", `The limit is ${most} characters. Check it in parts.`);
    }
    const id = crypto.randomUUID();
    signal?.addEventListener("abort", () => this.#send({ type: "cancel", id }));
    this.#send({ ...request, id });
    this.#pinger ||= setInterval(() => this.#ping(), PING_MS);
    return this.#answer(id, onProgress);
  }

  /** A frozen daemon leaves its socket open, so only its silence shows it. */
  #ping() {
    if (!this.#listeners.size) {
      clearInterval(this.#pinger);
      this.#pinger = 0;
    } else if (this.#unansweredPings++ >= MOST_UNANSWERED_PINGS) this.#fail("frozen");
    else this.#send({ type: "ping", id: "ping" });
  }

  /** @param {Pairing} pairing */
  async #shakeHands(pairing) {
    const nonce = newNonce();
    this.#socket.onopen = () => this.#send({ type: "hello", version: VERSION, nonce });
    const challenge = await this.#answer(null).catch((/** @type {Failure} */ failure) => {
      // Whoever this is has proved nothing yet, so its words are not shown to the person.
      const known = ["unreachable", "frozen", "busy", "unsupported_version"].includes(failure.code);
      throw new Failure(known ? failure.code : "impostor");
    });
    if (challenge.type !== "challenge") throw new Failure("impostor");
    const nonces = `${nonce} ${challenge.nonce}`;
    if (challenge.proof !== (await proof(pairing, "daemon", nonces))) throw new Failure("impostor");
    this.#send({ type: "auth", proof: await proof(pairing, "client", nonces) });
    const ready = await this.#answer(null);
    if (ready.type !== "ready") throw new Failure("unsupported_version");
    this.#maxCharacters = ready.max_characters;
  }

  /**
   * @param {string | null} id
   * @param {(progress: Progress) => void} [onProgress]
   * @returns {Promise<DaemonMessage>}
   */
  #answer(id, onProgress) {
    return new Promise((resolve, reject) => {
      this.#listeners.set(id, (message) => {
        if (message.type === "progress") return onProgress?.(message);
        this.#listeners.delete(id);
        if (message.type === "error") {
          reject(new Failure(message.error?.code, message.error?.message));
        } else resolve(message);
      });
    });
  }

  /** @param {object} message */
  #send(message) {
    if (!this.closed) this.#socket.send(JSON.stringify(message));
  }

  /** @param {string} code */
  #fail(code) {
    for (const [id, listener] of this.#listeners) {
      listener({ type: "error", id, error: { code, message: "" } });
    }
    this.#socket.close();
  }
}
