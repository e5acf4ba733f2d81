// The mouse and keys, as the `DeskFrame`s of server/messages.py. What they do is decided in Python.

import { Keys } from "./keys.js";

/** How far one notch scrolls, by a WheelEvent's `deltaMode`. */
const NOTCH = [100, 3, 1];

/** @param {number} value @param {number} most */
const within = (value, most) => Math.max(-most, Math.min(most, value));

export class Controls {
  /** Nothing is sent while it is false. */
  #active = false;
  #focused = false;
  /** @type {number[] | null} */
  #cursor = null;
  #buttons = 0;
  #wheel = [0, 0];
  #canvas;
  #field;
  #link;
  #keys;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLTextAreaElement} field
   * @param {import("../link.js").Link} link
   * @param {(problem: string) => void} complain
   */
  constructor(canvas, field, link, complain) {
    this.#canvas = canvas;
    this.#field = field;
    this.#link = link;
    this.#keys = new Keys(field, (key) => this.send(key), complain);
    canvas.onpointerdown = (event) => {
      if (!this.#active) return;
      canvas.setPointerCapture(event.pointerId);
      field.focus({ preventScroll: true });
      this.#focused = true;
      // An input method opens its list of candidates beside the field.
      field.style.translate = `${event.offsetX}px ${event.offsetY}px`;
      this.#point(event);
    };
    canvas.onpointermove = canvas.onpointerup = (event) => this.#point(event);
    canvas.onpointerleave = () => {
      this.#cursor = null;
    };
    canvas.onpointercancel = () => {
      this.#letGo();
      this.#focused = document.activeElement === field;
    };
    // These would take the focus from the field, scroll, paste the selection or open a menu.
    for (const type of ["mousedown", "mouseup", "auxclick", "contextmenu"]) {
      canvas.addEventListener(type, (event) => this.#active && event.preventDefault());
    }
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    field.onfocus = () => {
      this.#focused = true;
    };
    field.onblur = () => this.#letGo();
    document.addEventListener("visibilitychange", () => document.hidden && this.#letGo());
  }

  /** @param {boolean} active */
  set active(active) {
    if (active === this.#active) return;
    this.#letGo();
    this.#active = active;
    this.#field.hidden = !active;
    if (active && document.hasFocus()) this.#field.focus({ preventScroll: true });
  }

  /**
   * Call it in each frame. A button or a key does not wait for that.
   * @param {object} [key]
   */
  send(key) {
    const wheel = this.#wheel.map((notches) => within(notches, 100));
    this.#wheel = [0, 0];
    if (!this.#active) return;
    const { clientWidth, clientHeight } = this.#canvas;
    const message = {
      type: "desk",
      time: performance.now(),
      focused: this.#focused,
      size: [clientWidth, clientHeight].map((side) => Math.max(1, within(side, 32768))),
      cursor: this.#cursor,
      buttons: [0, 1, 2].filter((button) => this.#buttons & (1 << button)),
      wheel,
      held: [...this.#keys.held],
      key,
    };
    if (key) this.#link.send(message);
    else this.#link.sendInput(message);
  }

  /** @param {PointerEvent} event */
  #point({ isPrimary, offsetX, offsetY, buttons, pointerId }) {
    if (!isPrimary) return;
    this.#cursor = [offsetX, offsetY].map((place) => within(place, 100_000));
    // A drag that began elsewhere, or that was broken off, presses nothing.
    const down = this.#focused && this.#canvas.hasPointerCapture(pointerId) ? buttons : 0;
    if (down === this.#buttons) return;
    this.#buttons = down;
    this.send();
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    if (!this.#active || !this.#focused || event.ctrlKey) return; // a notebook scrolls on past it
    event.preventDefault();
    const notch = NOTCH[event.deltaMode];
    const [x, y] = [event.deltaX / notch, event.deltaY / notch];
    // With Shift, some browsers turn the wheel sideways themselves.
    this.#wheel[0] += event.shiftKey ? 0 : x;
    this.#wheel[1] -= event.shiftKey ? x + y : y;
  }

  #letGo() {
    this.#focused = false;
    this.#buttons = 0;
    this.#keys.held.clear();
    this.send();
  }
}
