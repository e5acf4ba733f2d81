// Draws the scene in the page itself, from where the app says that the head is.

import { fromPose } from "../painter/matrices.js";

/**
 * @typedef {object} FlatView Poses are a position and a quaternion, in tracking space.
 * @property {number[]} head
 * @property {Record<string, number[]>} eyes The pictures from left to right, by their viewers.
 * @property {number[]} lens The tangents of half the width and height, and the near and far planes.
 * @property {boolean} vacant Whether no page acts.
 */

/**
 * The pictures keep the shape of the acting page's, as panels are placed in its corners.
 * @param {import("../stage.js").Stage} stage @param {HTMLCanvasElement} canvas @param {FlatView} view
 */
export function drawFlat(stage, canvas, { head, eyes, lens: [right, up, near, far] }) {
  const across = Math.max(1, Math.round(canvas.clientWidth * devicePixelRatio));
  const down = Math.max(1, Math.round(canvas.clientHeight * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];

  const count = Object.keys(eyes).length;
  const scale = Math.min(across / count / right, down / up);
  const [width, height] = [Math.round(right * scale), Math.round(up * scale)];
  const [x, y] = [(across - width * count) >> 1, (down - height) >> 1];
  const projectionMatrix = new Float32Array(16);
  projectionMatrix[0] = 1 / right;
  projectionMatrix[5] = 1 / up;
  projectionMatrix.set([(near + far) / (near - far), -1, 0, 0, (2 * near * far) / (near - far)], 10);
  const views = Object.entries(eyes).map(([eye, pose], index) => ({
    eye,
    viewport: { x: x + index * width, y, width, height },
    projectionMatrix,
    matrix: fromPose(pose),
  }));
  stage.draw(null, views, { head }, false);
}
