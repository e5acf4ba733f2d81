// Groups the instances by their traits, as those with equal ones are one draw.

/**
 * @typedef {object} Traits What render/plan/sort_keys.py and scene/limits.py pack into two numbers.
 * @property {bigint} key
 * @property {string} geometry
 * @property {string} look
 * @property {number} style
 * @property {boolean} mirrored
 * @property {boolean} twoSided
 * @property {boolean} onTop
 * @property {boolean} translucent
 * @property {boolean} castsShadow
 * @property {number} unseen The viewers who do not see it.
 * @property {number[]} planes Those that cut it.
 *
 * @typedef {{traits: Traits, first: number, count: number}} Run Some rows of the table "solid" or "blended".
 * @typedef {{id: string, traits: Traits, rows: Set<number>}} Group
 */

export class Batches {
  /** @type {Map<string, Group>} */
  #groups = new Map();
  /** By the rows. @type {Map<number, Group>} */
  #groupOf = new Map();
  /** @type {Run[] | null} */
  #solid = null;
  #store;

  /** @param {import("./store.js").Store} store */
  constructor(store) {
    this.#store = store;
    store.watchers.push((name, rows) => name === "traits" && rows && this.#regroup(rows));
  }

  /** All that is not translucent. It brings the table "solid" up to date. */
  solid() {
    if (this.#solid) return this.#solid;
    const groups = [...this.#groups.values()].filter(({ traits }) => !traits.translucent);
    groups.sort((a, b) => Number(a.traits.key - b.traits.key));
    const order = new Int32Array(this.#groupOf.size);
    let end = 0;
    this.#solid = groups.map(({ traits, rows }) => {
      for (const row of rows) order[end++] = row;
      return { traits, first: end - rows.size, count: rows.size };
    });
    this.#store.table("solid").replace(order);
    return this.#solid;
  }

  /** A stretch of the table "blended", in its order. @param {number} start @param {number} end */
  blended(start, end) {
    const order = new Int32Array(this.#store.table("blended").sent.buffer);
    /** @type {Run[]} */
    const runs = [];
    for (let first = start; first < end; first++) {
      const traits = this.#groupOf.get(order[first] ?? 0)?.traits;
      const last = runs.at(-1);
      if (!traits) continue;
      // Lines are drawn segment by segment for all of a run, which would blend them out of order.
      const joins = traits.style !== this.#store.rules.numbers.LINES && last?.traits === traits;
      if (joins && last.first + last.count === first) last.count++;
      else runs.push({ traits, first, count: 1 });
    }
    return runs;
  }

  /** @param {Int32Array} rows */
  #regroup(rows) {
    const numbers = new BigInt64Array(this.#store.table("traits").sent.buffer);
    this.#solid = null;
    for (const row of rows) {
      const old = this.#groupOf.get(row);
      this.#groupOf.delete(row);
      if (old?.rows.delete(row) && !old.rows.size) this.#groups.delete(old.id);
      const [key, limits] = numbers.subarray(2 * row, 2 * row + 2);
      if (!key) continue;
      const id = `${key} ${limits}`;
      const group = this.#groups.get(id) ?? {
        id,
        traits: traitsOf(key, limits, this.#store.rules),
        rows: new Set(),
      };
      group.rows.add(row);
      this.#groups.set(id, group);
      this.#groupOf.set(row, group);
    }
  }
}

/** @param {bigint} key @param {bigint} limits @param {import("./store.js").Rules} rules @returns {Traits} */
function traitsOf(key, limits, rules) {
  const n = rules.numbers;
  /** @param {number} shift @param {number} mask */
  const field = (shift, mask) => Number((key >> BigInt(shift)) & BigInt(mask));
  /** @param {number} bit */
  const has = (bit) => Boolean(key & BigInt(bit));
  return {
    key,
    geometry: `geometry ${field(n.SLOT_SHIFT, n.NUMBER_MASK)}`,
    look: `look ${field(n.LOOK_SHIFT, n.NUMBER_MASK)}`,
    style: field(n.STYLE_SHIFT, n.STYLE_MASK),
    mirrored: has(n.MIRRORED),
    twoSided: has(n.TWO_SIDED),
    onTop: has(n.OVERLAY),
    translucent: has(n.TRANSLUCENT),
    castsShadow: has(n.CASTS_SHADOW),
    ...limitsOf(limits, rules),
  };
}

/** @param {bigint} limits @param {import("./store.js").Rules} rules */
export function limitsOf(limits, { numbers: n }) {
  const planes = [];
  for (let cuts = limits >> BigInt(n.FIRST_PLANE), plane = 0; cuts; cuts >>= 1n, plane++) {
    if (cuts & 1n) planes.push(plane);
  }
  return { unseen: Number(limits & BigInt(n.EVERYONE)), planes };
}
