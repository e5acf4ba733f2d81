// The vertices of one mesh, set of lines or point cloud.

/**
 * @typedef {object} GeometryDescription
 * @property {"geometry"} kind
 * @property {[part: number, bytes: number][]} sizes Of the parts that were sent. The others stay as they are.
 * @property {number} parts A bit for each part that its vertices have.
 * @property {number} count Its segments, its points, or the corners of its triangles.
 * @property {number} step The vertices from one segment to the next, or 0 if it is not lines.
 * @property {number} radius
 * @property {string | null} poses The table of its joints, if it has any.
 */

export class Geometry {
  /** @type {GeometryDescription | undefined} */
  description;
  /** @type {Map<number, WebGLBuffer>} */
  #buffers = new Map();
  #gl;
  #rules;

  /** @param {WebGL2RenderingContext} gl @param {import("./store.js").Rules} rules */
  constructor(gl, rules) {
    this.#gl = gl;
    this.#rules = rules;
    this.array = gl.createVertexArray();
  }

  /** @param {GeometryDescription} description @param {Uint8Array} bytes */
  receive(description, bytes) {
    const gl = this.#gl;
    const { FACES } = this.#rules.numbers;
    this.description = description;
    gl.bindVertexArray(this.array);
    let offset = 0;
    for (const [part, size] of description.sizes) {
      const target = part === FACES ? gl.ELEMENT_ARRAY_BUFFER : gl.ARRAY_BUFFER;
      const buffer = this.#buffers.get(part) ?? gl.createBuffer();
      this.#buffers.set(part, buffer);
      gl.bindBuffer(target, buffer);
      gl.bufferData(target, bytes.subarray(offset, offset + size), gl.STATIC_DRAW);
      offset += size;
    }
    for (const [part, buffer] of this.#buffers) if (part !== FACES) this.#attach(part, buffer, description);
    gl.bindVertexArray(null);
  }

  delete() {
    this.#gl.deleteVertexArray(this.array);
    for (const buffer of this.#buffers.values()) this.#gl.deleteBuffer(buffer);
  }

  /** @param {number} part @param {WebGLBuffer} buffer @param {GeometryDescription} description */
  #attach(part, buffer, { parts, step }) {
    const gl = this.#gl;
    const [width, type, bytes, secondEnd] = this.#rules.attributes[part];
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    (step ? [part, secondEnd] : [part]).forEach((location, end) => {
      if (parts & (1 << part)) gl.enableVertexAttribArray(location);
      else gl.disableVertexAttribArray(location);
      gl.vertexAttribPointer(location, width, gl[type], true, bytes * step, bytes * end);
      gl.vertexAttribDivisor(location, step ? 1 : 0);
    });
  }
}
