// The canvas and its WebGL context, which the browser may take away and give back.

export class Stage {
  /** Null if the browser has no WebGL 2. */
  gl;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} onRestored All that was uploaded is gone by then.
   */
  constructor(canvas, onRestored) {
    this.gl = canvas.getContext("webgl2", { xrCompatible: true });
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault()); // asks for it back
    canvas.addEventListener("webglcontextrestored", onRestored);
  }

  /** @param {ArrayBuffer} _message */
  receive(_message) {}

  /**
   * @param {WebGLFramebuffer | null} framebuffer
   * @param {unknown[]} _views
   * @param {unknown} _poses
   * @param {boolean} _seeThrough
   */
  draw(framebuffer, _views, _poses, _seeThrough) {
    this.blank(framebuffer);
  }

  /** @param {WebGLFramebuffer | null} framebuffer */
  blank(framebuffer) {
    const { gl } = this;
    gl?.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl?.clearBufferfv(gl.COLOR, 0, [0, 0, 0, 0]);
  }
}
