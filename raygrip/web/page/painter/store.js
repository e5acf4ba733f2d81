// The page's copy of what is on Python's board. raygrip/web/painting/stream.py describes the messages.

import { Geometry } from "./geometry.js";
import { Picture } from "./picture.js";
import { ofFloats, ofIntegers, Table } from "./table.js";

/**
 * @typedef {object} Rules
 * @property {Record<string, [vertex: string[], fragment: string[], defines: string[]]>} programs
 * @property {Record<string, string>} sources The text of each shader file.
 * @property {string[]} samplers In the order of their units.
 * @property {Record<number, [width: number, type: "FLOAT" | "UNSIGNED_BYTE", bytes: number, secondEnd: number]>} attributes
 * @property {string[][]} anchors Where each is among the page's poses.
 * @property {Record<string, number>} viewers
 * @property {Record<string, number>} numbers Python's constants, by their names.
 *
 * @typedef {[picture: string | null, start: number, end: number][]} Quads
 * @typedef {{rows?: [number, number], quads?: Quads, unseen?: number, curve?: number[], backing?: Quads}} Step
 * A stretch of the table "blended", or some panels.
 *
 * @typedef {import("./geometry.js").GeometryDescription | import("./picture.js").PictureDescription} Description
 * @typedef {object} Header
 * @property {[name: string, value: any][]} [notes]
 * @property {[name: string, count: number, rowBytes: number][]} [tables]
 * @property {string[]} [gone]
 * @property {[name: string, bytes: number, description: Description | null][]} [pieces] The last has the description.
 */

export class Store {
  /** @type {Map<string, any>} */
  notes = new Map();
  /** @type {Map<string, Geometry>} */
  geometries = new Map();
  /** @type {Map<string, Picture>} */
  pictures = new Map();
  /** Told the name of each note, table or asset that has changed, and a table's rows. @type {((name: string, rows?: Int32Array) => void)[]} */
  watchers = [];
  /** @type {Map<string, Table>} */
  #tables = new Map();
  /** @type {Map<string, Uint8Array[]>} */
  #pieces = new Map();
  #gl;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
  }

  /** @returns {Rules} */
  get rules() {
    return this.notes.get("rules");
  }

  /** One that has not come yet is all zeros. @param {string} name */
  table(name) {
    const table = this.#tables.get(name) ?? new Table(this.#gl, this.#layoutOf(name));
    this.#tables.set(name, table);
    return table;
  }

  /** @param {ArrayBuffer} message */
  receive(message) {
    let offset = 8 + new DataView(message).getUint32(4, true);
    /** @type {Header} */
    const header = JSON.parse(new TextDecoder().decode(new Uint8Array(message, 8, offset - 8)));
    for (const [name, value] of header.notes ?? []) {
      if (value === null) this.notes.delete(name);
      else this.notes.set(name, value);
      this.#tell(name);
    }
    for (const [name, count, rowBytes] of header.tables ?? []) {
      const rows = new Int32Array(message, offset, count);
      this.table(name).receive(rows, new Int32Array(message, offset + 4 * count, (count * rowBytes) / 4));
      offset += count * (4 + rowBytes);
      this.#tell(name, rows);
    }
    for (const name of header.gone ?? []) this.#remove(name);
    for (const [name, size, description] of header.pieces ?? []) {
      const pieces = this.#pieces.get(name) ?? [];
      pieces.push(new Uint8Array(message, offset, size));
      offset += 4 * Math.ceil(size / 4);
      this.#pieces.set(name, pieces);
      if (description) this.#complete(name, description, joined(pieces));
    }
  }

  delete() {
    for (const kept of [this.geometries, this.pictures, this.#tables])
      for (const each of kept.values()) each.delete();
  }

  /** @param {string} name @param {Description} description @param {Uint8Array<ArrayBuffer>} bytes */
  #complete(name, description, bytes) {
    this.#pieces.delete(name);
    if (description.kind === "geometry") {
      const geometry = this.geometries.get(name) ?? new Geometry(this.#gl, this.rules);
      this.geometries.set(name, geometry);
      geometry.receive(description, bytes);
      this.#tell(name);
    } else {
      const picture = this.pictures.get(name) ?? new Picture(this.#gl, () => this.#tell(name));
      this.pictures.set(name, picture);
      picture.receive(description, bytes);
    }
  }

  /** @param {string} name */
  #remove(name) {
    (this.geometries.get(name) ?? this.pictures.get(name))?.delete();
    for (const kept of [this.geometries, this.pictures, this.#pieces]) kept.delete(name);
    this.#tell(name);
  }

  /** @param {string} name @param {Int32Array} [rows] */
  #tell(name, rows) {
    for (const watcher of this.watchers) watcher(name, rows);
  }

  /** @param {string} name @returns {import("./table.js").Layout} */
  #layoutOf(name) {
    const gl = this.#gl;
    if (name === "blended" || name === "solid") return ofIntegers(gl);
    if (name !== "atlas") return ofFloats(gl);
    return { width: this.rules.numbers.ATLAS_SIZE, texelBytes: 1, format: [gl.R8, gl.RED, gl.UNSIGNED_BYTE] };
  }
}

/** @param {Uint8Array[]} pieces */
function joined(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}
