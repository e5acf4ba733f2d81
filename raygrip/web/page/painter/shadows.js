// Maps of the sun's shadows. Viewers have one each only while they do not all see the same things.

/** The changes that leave every shadow as it is. */
const HARMLESS = new Set(["anchors", "atlas", "blended", "panel count", "panels", "quads", "scene", "top"]);

export class Shadows {
  /** @type {Map<number, {texture: WebGLTexture, framebuffer: WebGLFramebuffer, fresh: boolean}>} */
  #maps = new Map();
  #gl;
  #store;

  /** @param {WebGL2RenderingContext} gl @param {import("./store.js").Store} store */
  constructor(gl, store) {
    this.#gl = gl;
    this.#store = store;
    store.watchers.push((name) => HARMLESS.has(name) || this.outdate());
  }

  outdate() {
    for (const map of this.#maps.values()) map.fresh = false;
  }

  /**
   * The texture of some viewers' map. If that is out of date, `cast` is called to draw into it.
   * @param {number} whose @param {(() => void) | null} cast It is null if the sun casts no shadows.
   */
  mapOf(whose, cast) {
    const gl = this.#gl;
    const size = this.#store.rules.numbers.SHADOW_SIZE;
    const map = this.#maps.get(whose) ?? this.#make(whose, size);
    if (cast && !map.fresh) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, map.framebuffer);
      gl.viewport(0, 0, size, size);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      gl.polygonOffset(1.5, 4);
      gl.enable(gl.POLYGON_OFFSET_FILL);
      cast();
      gl.disable(gl.POLYGON_OFFSET_FILL);
      map.fresh = true;
    }
    return map.texture;
  }

  delete() {
    for (const { texture, framebuffer } of this.#maps.values()) {
      this.#gl.deleteTexture(texture);
      this.#gl.deleteFramebuffer(framebuffer);
    }
  }

  /** @param {number} whose @param {number} size */
  #make(whose, size) {
    const gl = this.#gl;
    const map = { texture: gl.createTexture(), framebuffer: gl.createFramebuffer(), fresh: false };
    gl.bindTexture(gl.TEXTURE_2D, map.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, size, size);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    gl.bindTexture(gl.TEXTURE_2D, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, map.framebuffer);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, map.texture, 0);
    this.#maps.set(whose, map);
    return map;
  }
}
