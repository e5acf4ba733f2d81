// The canvas and its WebGL context, which the browser may take away and give back.

import { Painter } from "./painter/painter.js";

export class Stage {
  /** Null if the browser has no WebGL 2. */
  gl;
  /** @type {Painter | null} */
  #painter = null;
  #onFailed;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onRestored All that was uploaded is gone by then.
   * @param {(problem: string) => void} onFailed The scene cannot be drawn, as when a shader is refused.
   */
  constructor(canvas, onRestored, onFailed) {
    this.#onFailed = onFailed;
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
    try {
      this.#painter?.draw(...frame);
    } catch (error) {
      if (this.gl?.isContextLost()) return;
      console.error(error);
      this.#onFailed(`The scene cannot be drawn. ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {WebGLFramebuffer | null} framebuffer */
  blank(framebuffer) {
    const { gl } = this;
    gl?.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl?.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
  }
}
