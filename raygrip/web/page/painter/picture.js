// Textures that take effect together: one for each eye, or a camera's depth and colours.

/**
 * @typedef {[width: number, height: number, encoding: "raw" | "deflate" | "jpeg", bytes: number]} Level
 * @typedef {{levels: Level[], format: string[], sampling: Record<string, string | number>, mipmaps: boolean}} Sheet
 * @typedef {{kind: "picture", sheets: Sheet[], uniforms: Record<string, boolean>}} PictureDescription
 */

const ANISOTROPY = 8;

export class Picture {
  /** It is empty until the first is decoded. @type {WebGLTexture[]} */
  textures = [];
  /** @type {Record<string, boolean>} */
  uniforms = {};
  /** Settles once the newest is shown. @type {Promise<void> | null} */
  decoding = null;
  /** @type {[PictureDescription, Uint8Array<ArrayBuffer>] | null} */
  #newest = null;
  /** The format and size of each texture's levels. @type {Map<string, string>} */
  #allocated = new Map();
  #deleted = false;
  #gl;
  #onChange;

  /** @param {WebGL2RenderingContext} gl @param {() => void} onChange */
  constructor(gl, onChange) {
    this.#gl = gl;
    this.#onChange = onChange;
  }

  /**
   * Those that come while another is being decoded are skipped, but for the last.
   * @param {PictureDescription} description @param {Uint8Array<ArrayBuffer>} bytes
   */
  receive(description, bytes) {
    this.#newest = [description, bytes];
    this.decoding ??= this.#decode().finally(() => {
      this.decoding = null;
    });
  }

  delete() {
    this.#deleted = true;
    for (const texture of this.textures) this.#gl.deleteTexture(texture);
  }

  async #decode() {
    while (this.#newest) {
      const [{ sheets, uniforms }, bytes] = this.#newest;
      this.#newest = null;
      let offset = 0;
      /** @param {Level} level */
      const next = ([, , encoding, size]) => {
        offset += size;
        return decode(encoding, bytes.subarray(offset - size, offset));
      };
      const decoded = await Promise.all(sheets.map((sheet) => Promise.all(sheet.levels.map(next))));
      for (const [index, sheet] of this.#deleted ? [] : sheets.entries())
        this.#upload(index, sheet, decoded[index]);
      for (const pixels of decoded.flat()) if (pixels instanceof ImageBitmap) pixels.close();
      this.uniforms = uniforms;
      this.#onChange();
    }
  }

  /** @param {number} index @param {Sheet} sheet @param {(ArrayBuffer | ImageBitmap)[]} decoded */
  #upload(index, { levels, format, sampling, mipmaps }, decoded) {
    const gl = this.#gl;
    const [inner, outer, type] = format.map((name) => constant(gl, name));
    const Numbers = type === gl.FLOAT ? Float32Array : type === gl.HALF_FLOAT ? Uint16Array : Uint8Array;
    this.textures[index] ??= gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.textures[index]);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
    levels.forEach(([width, height], level) => {
      const pixels = decoded[level];
      const [place, kind] = [`${index} ${level}`, `${inner} ${width} ${height}`];
      if (this.#allocated.get(place) !== kind) {
        this.#allocated.set(place, kind);
        gl.texImage2D(gl.TEXTURE_2D, level, inner, width, height, 0, outer, type, null);
      }
      if (pixels instanceof ImageBitmap) gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, outer, type, pixels);
      else gl.texSubImage2D(gl.TEXTURE_2D, level, 0, 0, width, height, outer, type, new Numbers(pixels));
    });
    for (const [name, value] of Object.entries(sampling)) {
      const setting = typeof value === "string" ? constant(gl, value) : value;
      gl.texParameteri(gl.TEXTURE_2D, constant(gl, `TEXTURE_${name}`), setting);
    }
    if (!mipmaps) return;
    gl.generateMipmap(gl.TEXTURE_2D);
    const anisotropic = sampling.MAG_FILTER === "LINEAR" && gl.getExtension("EXT_texture_filter_anisotropic");
    if (anisotropic) gl.texParameterf(gl.TEXTURE_2D, anisotropic.TEXTURE_MAX_ANISOTROPY_EXT, ANISOTROPY);
  }
}

/** One of WebGL's, by the name that Python gives. @param {WebGL2RenderingContext} gl @param {string} name */
export function constant(gl, name) {
  return Number(Reflect.get(gl, name));
}

/** @param {Level[2]} encoding @param {Uint8Array<ArrayBuffer>} bytes @returns {Promise<ArrayBuffer | ImageBitmap>} */
async function decode(encoding, bytes) {
  if (encoding === "raw") return bytes.slice().buffer;
  if (encoding === "jpeg") return createImageBitmap(new Blob([bytes]), { colorSpaceConversion: "none" });
  const source = new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
  return new Response(source.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}
