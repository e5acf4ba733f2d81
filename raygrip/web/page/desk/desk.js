// The scene in the page itself, to use by mouse and keys or to watch. The address's fragment says which.

import { Controls } from "./controls.js";
import { drawFlat } from "./screen.js";

const NOTICE_MS = 6000;
const ROLE_PROBLEMS = {
  busy: "Another page is in control.",
  taken: "Another page took over while this one was idle.",
};

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @returns {"" | "mouse" | "watch"} */
function wishOfAddress() {
  const wish = location.hash.slice(1);
  return wish === "mouse" || wish === "watch" ? wish : "";
}

export class Desk {
  #wish = wishOfAddress();
  #acting = false;
  #hasScene = false;
  /** Whether anything has come since the last picture. */
  #outdated = true;
  #notice = { text: "", until: 0 };
  /** @type {import("./screen.js").FlatView | null} */
  #view = null;
  #canvas = /** @type {HTMLCanvasElement} */ (element("canvas"));
  #link;
  #stage;
  #controls;

  /** @param {import("../link.js").Link} link @param {import("../stage.js").Stage} stage */
  constructor(link, stage) {
    this.#link = link;
    this.#stage = stage;
    const field = /** @type {HTMLTextAreaElement} */ (element("keys"));
    this.#controls = new Controls(this.#canvas, field, link, (problem) => this.#say(problem));
    element("use-mouse").onclick = element("take").onclick = () => this.#choose("mouse");
    element("watch").onclick = () => this.#choose("watch");
    element("leave").onclick = () => this.leave();
    link.on("app", ({ inputOnly }) => {
      this.#offer(!inputOnly && stage.gl !== null);
      if (this.#hasScene && this.#wish === "mouse") link.send({ type: "sit" });
    });
    for (const type of ["lost", "refused"]) {
      link.on(type, () => {
        this.#acting = false;
        this.#offer(false);
      });
    }
    link.on("role", ({ acting, why }) => this.#takeRole(acting, why));
    link.on("view", (view) => {
      this.#view = view;
      this.#outdate();
    });
    link.on("binary", () => {
      this.#outdate();
      if (this.#wish) stage.decoded().then(() => this.#outdate());
    });
    link.on("copied", ({ text }) =>
      navigator.clipboard.writeText(text).catch(() => this.#say("The browser did not allow copying.")),
    );
    addEventListener("resize", () => this.#outdate());
    addEventListener("hashchange", () => this.#choose(wishOfAddress()));
    this.#frame();
  }

  /** Go back to the first page. */
  leave() {
    this.#choose("");
  }

  /** @param {"" | "mouse" | "watch"} wish */
  #choose(wish) {
    if (wish === "mouse") this.#link.send({ type: "sit", take_over: true });
    else if (this.#wish === "mouse") this.#link.send({ type: "stand" });
    this.#wish = wish;
    this.#acting = false;
    history.replaceState(null, "", location.pathname + location.search + (wish && `#${wish}`));
    this.#arrange();
  }

  /** @param {boolean} acting @param {keyof typeof ROLE_PROBLEMS} why */
  #takeRole(acting, why) {
    if (this.#wish !== "mouse") return;
    this.#acting = acting;
    this.#say(acting ? "" : ROLE_PROBLEMS[why]);
    if (acting) this.#arrange();
    else this.#choose("watch");
  }

  /** @param {boolean} hasScene */
  #offer(hasScene) {
    this.#hasScene = hasScene;
    this.#arrange();
  }

  #arrange() {
    element("flat").hidden = !this.#hasScene;
    if (!document.body.classList.toggle("flat", this.#hasScene && this.#wish !== "")) this.#stage.blank(null);
    element("take").hidden = this.#wish === "mouse";
    this.#controls.active = this.#acting && this.#hasScene;
    this.#outdate();
  }

  #outdate() {
    this.#outdated = true;
  }

  /** @param {string} text */
  #say(text) {
    this.#notice = { text, until: text ? performance.now() + NOTICE_MS : 0 };
  }

  #status() {
    const notice = performance.now() < this.#notice.until ? this.#notice.text : "";
    if (!this.#link.lively) return "The app does not answer.";
    if (this.#wish === "mouse") return notice;
    return `You are watching. ${notice || (this.#view?.vacant ? "Nobody is in control." : "")}`;
  }

  #frame() {
    requestAnimationFrame(() => this.#frame());
    if (!this.#wish || !this.#hasScene) return;
    this.#controls.send();
    const status = this.#status();
    if (element("status").textContent !== status) element("status").textContent = status;
    if (!this.#link.lively) {
      this.#stage.blank(null); // or a frozen camera would be taken for a live one
      this.#outdate();
    } else if (this.#view && this.#outdated) {
      this.#outdated = false;
      drawFlat(this.#stage, this.#canvas, this.#view);
    }
  }
}
