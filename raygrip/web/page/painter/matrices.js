// 4x4 matrices, as 16 numbers by columns.

/** @typedef {ArrayLike<number>} Matrix */

/** @param {...Matrix} matrices @returns {Matrix} */
export function product(...matrices) {
  return matrices.reduce((a, b) => {
    const made = new Float64Array(16);
    for (let i = 0; i < 16; i++) for (let k = 0; k < 4; k++) made[i] += a[4 * k + (i & 3)] * b[(i & 12) + k];
    return made;
  });
}

/** Of one whose last row is 0, 0, 0, 1. @param {Matrix} m */
export function determinant(m) {
  return (
    m[0] * (m[5] * m[10] - m[6] * m[9]) -
    m[4] * (m[1] * m[10] - m[2] * m[9]) +
    m[8] * (m[1] * m[6] - m[2] * m[5])
  );
}

/** Of one whose last row is 0, 0, 0, 1. @param {Matrix} m @returns {Matrix} */
export function inverse(m) {
  const made = new Float64Array(16);
  const volume = determinant(m);
  for (let i = 0; i < 3; i++) {
    const [u, v] = [4 * ((i + 1) % 3), 4 * ((i + 2) % 3)];
    for (let j = 0; j < 3; j++) {
      const [p, q] = [(j + 1) % 3, (j + 2) % 3];
      made[4 * j + i] = (m[u + p] * m[v + q] - m[u + q] * m[v + p]) / volume;
      made[12 + i] -= made[4 * j + i] * m[12 + j];
    }
  }
  made[15] = 1;
  return made;
}

/** From its first three rows, as Python's tables have them. @param {ArrayLike<number>} r @returns {Matrix} */
export function fromRows(r) {
  return [r[0], r[4], r[8], 0, r[1], r[5], r[9], 0, r[2], r[6], r[10], 0, r[3], r[7], r[11], 1];
}

/** @param {Iterable<number>} pose A position and a quaternion. @returns {Matrix} */
export function fromPose([px, py, pz, x, y, z, w]) {
  return fromRows([
    ...[1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), px],
    ...[2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), py],
    ...[2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), pz],
  ]);
}
