// An array whose rows Python changes, and the texture through which shaders read it.

/** @typedef {{width: number, texelBytes: number, format: [number, number, number]}} Layout */

/** As `FETCH` in common.glsl has it. */
const WIDTH = 2048;

/** @param {WebGL2RenderingContext} gl @returns {Layout} */
export const ofFloats = (gl) => ({ width: WIDTH, texelBytes: 16, format: [gl.RGBA32F, gl.RGBA, gl.FLOAT] });

/** @param {WebGL2RenderingContext} gl @returns {Layout} */
export const ofIntegers = (gl) => ({
  width: WIDTH,
  texelBytes: 4,
  format: [gl.R32I, gl.RED_INTEGER, gl.INT],
});

export class Table {
  /** The rows as Python sent them. */
  sent = new Float32Array(0);
  /** The same, with whatever follows the user moved on. */
  shown = new Float32Array(0);
  /** The first and last texel that the texture lacks in each line. @type {Map<number, [number, number]>} */
  #stale = new Map();
  #lines = 0;
  #gl;
  #layout;
  #texture;

  /** @param {WebGL2RenderingContext} gl @param {Layout} layout */
  constructor(gl, layout) {
    this.#gl = gl;
    this.#layout = layout;
    this.#texture = gl.createTexture();
    this.#grow(1);
  }

  /** @param {Int32Array} rows @param {Int32Array} bits Those of all the rows, one after another. */
  receive(rows, bits) {
    const width = bits.length / rows.length;
    this.#grow(width * (rows.reduce((a, b) => Math.max(a, b)) + 1));
    const sent = new Int32Array(this.sent.buffer);
    const shown = new Int32Array(this.shown.buffer);
    rows.forEach((row, index) => {
      for (let i = 0; i < width; i++)
        sent[row * width + i] = shown[row * width + i] = bits[index * width + i];
      this.touch(row * width, width);
    });
  }

  /** @param {Int32Array} values */
  replace(values) {
    if (values.length) this.receive(new Int32Array(1), values);
  }

  /** Note that some numbers of `shown` have changed. @param {number} start @param {number} count */
  touch(start, count) {
    const { width, texelBytes } = this.#layout;
    const end = (4 * (start + count)) / texelBytes;
    for (let texel = (4 * start) / texelBytes; texel < end; ) {
      const line = Math.floor(texel / width);
      const next = Math.min(end, (line + 1) * width);
      const span = this.#stale.get(line);
      if (span) [span[0], span[1]] = [Math.min(span[0], texel), Math.max(span[1], next)];
      else this.#stale.set(line, [texel, next]);
      texel = next;
    }
  }

  /** To the active unit, with all its changes. */
  bind() {
    const gl = this.#gl;
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    if (this.#lines && !this.#stale.size) return;
    const { width, texelBytes, format } = this.#layout;
    const [inner, outer, type] = format;
    const Numbers = type === gl.FLOAT ? Float32Array : type === gl.INT ? Int32Array : Uint8Array;
    const data = new Numbers(this.shown.buffer);
    const lines = this.shown.byteLength / texelBytes / width;
    if (lines !== this.#lines) {
      this.#lines = lines;
      gl.texImage2D(gl.TEXTURE_2D, 0, inner, width, lines, 0, outer, type, data);
      gl.texParameteri(
        gl.TEXTURE_2D,
        gl.TEXTURE_MIN_FILTER,
        type === gl.UNSIGNED_BYTE ? gl.LINEAR : gl.NEAREST,
      );
      gl.texParameteri(
        gl.TEXTURE_2D,
        gl.TEXTURE_MAG_FILTER,
        type === gl.UNSIGNED_BYTE ? gl.LINEAR : gl.NEAREST,
      );
    } else {
      for (const [line, [start, end]] of this.#stale) {
        const offset = (start * texelBytes) / Numbers.BYTES_PER_ELEMENT;
        gl.texSubImage2D(gl.TEXTURE_2D, 0, start % width, line, end - start, 1, outer, type, data, offset);
      }
    }
    this.#stale.clear();
  }

  delete() {
    this.#gl.deleteTexture(this.#texture);
  }

  /** To a power of two of lines. @param {number} length */
  #grow(length) {
    if (length <= this.sent.length) return;
    const line = (this.#layout.width * this.#layout.texelBytes) / 4;
    /** @param {Float32Array} old */
    const grown = (old) => {
      const bits = new Int32Array(line * 2 ** Math.ceil(Math.log2(Math.ceil(length / line))));
      bits.set(new Int32Array(old.buffer));
      return new Float32Array(bits.buffer);
    };
    this.sent = grown(this.sent);
    this.shown = grown(this.shown);
  }
}
