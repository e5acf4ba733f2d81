// The canvas and its WebGL context, which the browser may take away and give back.

import { Painter } from "./painter/painter.js";

export class Stage {
  /** Null if the browser has no WebGL 2. */
  gl;
  /** @type {Painter | null} */
  #painter = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onRestored All that was uploaded is gone by then.
   */
  constructor(canvas, onRestored) {
    this.gl = canvas.getContext("webgl2", { xrCompatible: true });
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // asks for it back
    canvas.addEventListener("webglcontextrestored", onRestored);
  }

  /** Forget the scene, as a new stream begins. */
  restart() {
    this.#painter?.delete();
    this.#painter = this.gl && new Painter(this.gl);
  }

  /** @param {ArrayBuffer} message */
  receive(message) {
    this.#painter?.receive(message);
  }

  /** Settles once the pictures that have come can be drawn. */
  async decoded() {
    await this.#painter?.decoded();
  }

  /** @param {Parameters<Painter["draw"]>} frame */
  draw(...frame) {
    this.#painter?.draw(...frame);
  }

  /** @param {WebGLFramebuffer | null} framebuffer */
  blank(framebuffer) {
    const { gl } = this;
    gl?.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl?.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
  }
}
