// Draws panels: the colours of many in a call for each image, and then their depth.

const FLAT = [0, 0, 0, 0];

/**
 * The quads never test against each other, as none writes depth until all are drawn.
 * @param {WebGL2RenderingContext} gl @param {import("./store.js").Store} store
 * @param {import("./shaders.js").Shaders} shaders @param {import("./store.js").Step} step
 */
export function drawPanels(gl, store, shaders, { quads = [], backing = [], curve = FLAT, unseen = 0 }) {
  if (!(shaders.viewers & ~unseen)) return;
  shaders.use("panels");
  for (const table of ["quads", "panels", "atlas"]) shaders.bindTable(table);
  shaders.set("panel_count", store.notes.get("panel count"));
  shaders.set("spread", store.rules.numbers.ATLAS_SPREAD);
  shaders.set("stride", 1);
  shaders.set("curve", curve);

  // Where a curve covers itself, it is always its back that is nearer. So that comes last.
  const drawSides = () =>
    [quads, backing].forEach((batches, back) => {
      shaders.set("side", back ? -1 : 1);
      for (const [picture, start, end] of batches) {
        if (picture) shaders.bindPicture("image", picture);
        shaders.set("first", start);
        gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 2 * (curve[3] || 1) + 2, end - start);
      }
    });

  shaders.set("depth_only", false);
  drawSides();
  gl.colorMask(false, false, false, false);
  gl.depthMask(true);
  gl.polygonOffset(0.1, 4); // so that a later panel in the same plane does not flicker
  gl.enable(gl.POLYGON_OFFSET_FILL);
  shaders.set("depth_only", true);
  drawSides();
  gl.disable(gl.POLYGON_OFFSET_FILL);
  gl.depthMask(false);
  gl.colorMask(true, true, true, true);
}
