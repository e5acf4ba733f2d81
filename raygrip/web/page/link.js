// The socket to the app. It pairs, answers pings, and comes back by itself after a loss.

const TICK_MS = 250;
// Silence is counted in ticks, not by the clock, so that a page which was itself busy does not blame the app.
const QUIET_TICKS = 4;
const DEAD_TICKS = 20;
const MOST_UNSENT_BYTES = 65536;

/** @typedef {{type: string, [field: string]: any}} Message */

export function randomName() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}

/** A browser may deny it, as to a notebook's frame in a private window. */
function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}

export class Link {
  /** Whether the app has let this page in. */
  open = false;
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<string, ((message: any) => void)[]>} */
  #listeners = new Map();
  #page = randomName();
  #build;
  #silence = 0;
  #hung = false;
  #waitsForPerson = false;

  /** @param {string} build */
  constructor(build) {
    this.#build = build;
    setInterval(() => this.#tick(), TICK_MS);
  }

  /** Whether the app was heard from and made frames in the last second, so that its scene can be trusted. */
  get lively() {
    return this.open && !this.#hung && this.#silence <= QUIET_TICKS;
  }

  /**
   * Listen for the app's messages of a type, for "lost", or for "binary", which gets an ArrayBuffer.
   * @param {string} type
   * @param {(message: any) => void} listener
   */
  on(type, listener) {
    this.#listeners.set(type, [...(this.#listeners.get(type) ?? []), listener]);
  }

  /** Give up the connection, if there is one, and make a new one. The app then sends its whole scene. */
  connect(code = "") {
    this.#drop();
    this.#waitsForPerson = false;
    const socket = new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      const token = storage()?.getItem("raygrip-token") ?? "";
      socket.send(JSON.stringify({ type: "hello", page: this.#page, build: this.#build, code, token }));
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ reason }) => {
      if (reason) console.error(`raygrip closed the connection: ${reason}`);
      this.#drop();
      this.#emit("lost", {});
    };
  }

  /** @param {Message} message */
  send(message) {
    if (this.open) this.#socket?.send(JSON.stringify(message));
  }

  /** Have the app log a warning. @param {string} problem */
  report(problem) {
    this.send({ type: "trouble", text: problem.replace(/[^ -~]+/g, " ").slice(0, 1000) });
  }

  /**
   * Input is left out while the socket is choked, as it would be of no use when it arrived.
   * @param {Message} message
   */
  sendInput(message) {
    if ((this.#socket?.bufferedAmount ?? 0) < MOST_UNSENT_BYTES) this.send(message);
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#silence = 0;
    if (typeof data !== "string") {
      this.send({ type: "ack" });
      this.#emit("binary", data);
      return;
    }
    const message = JSON.parse(data);
    if (message.type === "ping") {
      this.#hung = message.hung;
      this.send({ type: "pong", ping: message.ping, time: performance.now() });
    }
    if (message.type === "refused") {
      this.#waitsForPerson = message.why === "code" && message.tries > 0;
      this.#drop();
    }
    if (message.type === "welcome") {
      this.open = true;
      storage()?.setItem("raygrip-token", message.token);
    }
    this.#emit(message.type, message);
  }

  #tick() {
    this.#silence += 1;
    if (this.#waitsForPerson || this.#silence < (this.#socket ? DEAD_TICKS : 2)) return;
    if (this.#socket) this.#emit("lost", {});
    this.connect();
  }

  #drop() {
    const socket = this.#socket;
    this.#socket = null;
    this.open = false;
    this.#silence = 0;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
  }

  /**
   * @param {string} type
   * @param {unknown} message
   */
  #emit(type, message) {
    for (const listener of this.#listeners.get(type) ?? []) listener(message);
  }
}
