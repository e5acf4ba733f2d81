// Moves what follows the head or a hand from the pose that Python had to the page's newest.

import { fromPose, inverse, product } from "./matrices.js";

/** @typedef {import("./matrices.js").Matrix} Matrix */
/** @typedef {ArrayLike<number> | null | undefined} Pose A matrix, or a position and a quaternion. */
/** @typedef {{grip?: Pose, aim?: Pose, wrist?: Pose} | null | undefined} HandPoses */
/** @typedef {{head?: Pose, left?: HandPoses, right?: HandPoses}} Poses */
/** @typedef {(m: Matrix, from: Float32Array, to: Float32Array, at: number) => void} Move */

const NOTE = "followers ";

/** For each shape of thing: how many numbers it has, and how a matrix moves them. @type {Record<string, [number, Move]>} */
const SHAPES = {
  matrix: [
    12,
    (m, from, to, at) => {
      for (let i = 0; i < 3; i++) {
        for (let j = at; j < at + 4; j++)
          to[j + 4 * i] = m[i] * from[j] + m[4 + i] * from[j + 4] + m[8 + i] * from[j + 8];
        to[at + 4 * i + 3] += m[12 + i];
      }
    },
  ],
  // A corner and three directions, as panel.vert reads them.
  panel: [
    16,
    (m, from, to, at) => {
      for (let i = 0; i < 3; i++) {
        for (let j = at; j < at + 16; j += 4)
          to[j + i] = m[i] * from[j] + m[4 + i] * from[j + 1] + m[8 + i] * from[j + 2];
        to[at + i] += m[12 + i];
      }
    },
  ],
  plane: [
    4,
    (m, from, to, at) => {
      to[at + 3] = from[at + 3];
      for (let i = 0; i < 3; i++) {
        to[at + i] = m[i] * from[at] + m[4 + i] * from[at + 1] + m[8 + i] * from[at + 2];
        to[at + 3] -= to[at + i] * m[12 + i];
      }
    },
  ],
};

export class Followers {
  /** The tables that have any. @type {Set<string>} */
  #tables = new Set();
  /** What the last frame moved. @type {[import("./table.js").Table, number, number][]} */
  #moved = [];
  /** The steps that it took. */
  #taken = "";
  #store;

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.#store = store;
    store.watchers.push((name) => name.startsWith(NOTE) && this.#tables.add(name.slice(NOTE.length)));
  }

  /**
   * Returns whether it moved them otherwise than in the last frame.
   * @param {Poses | null} poses @param {Matrix} origin It takes tracking space to the world's.
   */
  move(poses, origin) {
    for (const [table, at, count] of this.#moved) {
      table.shown.set(table.sent.subarray(at, at + count), at);
      table.touch(at, count);
    }
    this.#moved = [];
    const steps = this.#steps(poses, origin);
    const used = new Set();
    for (const name of this.#tables) {
      const table = this.#store.table(name);
      const [shape, things] = this.#store.notes.get(NOTE + name) ?? ["matrix", []];
      const [count, move] = SHAPES[shape];
      for (const [texel, anchor] of things) {
        const step = steps[anchor];
        if (!step || 4 * texel + count > table.sent.length) continue;
        used.add(step);
        move(step, table.sent, table.shown, 4 * texel);
        table.touch(4 * texel, count);
        this.#moved.push([table, 4 * texel, count]);
      }
    }
    const before = this.#taken;
    this.#taken = [...used].join();
    return before !== this.#taken;
  }

  /** How each anchor has moved in the world, or null where that is not known. @param {Poses | null} poses @param {Matrix} origin */
  #steps(poses, origin) {
    const sent = this.#store.table("anchors").sent;
    const back = inverse(origin);
    return this.#store.rules.anchors.map((path, anchor) => {
      /** @type {Pose} */
      const now = path.reduce((/** @type {any} */ within, key) => within?.[key], poses);
      const then = sent.subarray(7 * anchor, 7 * anchor + 7);
      if (!now || !then.some(Boolean)) return null;
      return product(
        origin,
        now.length === 16 ? now : fromPose(Array.from(now)),
        inverse(fromPose(then)),
        back,
      );
    });
  }
}
