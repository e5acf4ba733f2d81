// Draws runs of meshes, lines and point clouds, for an eye and for the sun.

/** @typedef {import("./batches.js").Run} Run */
/** @typedef {{maps: Record<string, string>, cutoff: number, values: number[] | null}} Look */

/** As in common.glsl. */
const HAS_TEXTURE = 256;
/** @type {Look} */
const PLAIN_LOOK = { maps: {}, cutoff: -1, values: null };

export class RunPainter {
  /** Whether the eyes are, and so see every triangle wound the other way. */
  mirrored = false;
  #gl;
  #store;
  #shaders;

  /** @param {WebGL2RenderingContext} gl @param {import("./store.js").Store} store @param {import("./shaders.js").Shaders} shaders */
  constructor(gl, store, shaders) {
    this.#gl = gl;
    this.#store = store;
    this.#shaders = shaders;
  }

  /** What has not come whole yet is left out. @param {Run[]} runs @param {"solid" | "blended" | "shadow"} pass */
  draw(runs, pass) {
    if (!runs.length) return;
    const gl = this.#gl;
    const shaders = this.#shaders;
    shaders.bindTable("instances");
    shaders.bindTable("order", pass === "blended" ? "blended" : "solid");
    shaders.bindTable("owners", "solid"); // which is never read, but must hold integers
    for (const run of runs) {
      const { unseen, planes, twoSided } = run.traits;
      if (!(shaders.viewers & ~unseen)) continue;
      if (planes.length) shaders.setCuts(planes);
      this.#drawRun(run, pass === "shadow", planes.length ? "cut" : "");
      if (planes.length && pass === "solid" && !twoSided) {
        // Its back is its cap, a little nearer, so that a part that touches it stays behind.
        gl.polygonOffset(0, -16);
        gl.enable(gl.POLYGON_OFFSET_FILL);
        this.#drawRun(run, false, "cap");
        gl.disable(gl.POLYGON_OFFSET_FILL);
      }
    }
    gl.bindVertexArray(null);
    gl.disable(gl.CULL_FACE);
  }

  /** @param {Run} run @param {boolean} shadow @param {"" | "cut" | "cap"} cut */
  #drawRun({ traits, first, count: instances }, shadow, cut) {
    const gl = this.#gl;
    const shaders = this.#shaders;
    const { PLAIN, LINES, POINTS } = this.#store.rules.numbers;
    const geometry = this.#store.geometries.get(traits.geometry);
    if (!geometry?.description?.count) return;
    const { parts, count, radius, poses } = geometry.description;
    /** @type {Look} */
    let look = this.#store.notes.get(traits.look) ?? PLAIN_LOOK;
    let style = traits.style;
    if (shadow && look.cutoff < 0) [look, style] = [PLAIN_LOOK, PLAIN];
    for (const sampler in look.maps) if (!shaders.bindPicture(sampler, look.maps[sampler])) return;
    if (poses) shaders.bindTable("poses", poses);

    shaders.use(`${shadow ? "shadow" : "color"} ${style} ${cut}`);
    shaders.set("first", first);
    shaders.set("parts", parts | (look.maps.image ? HAS_TEXTURE : 0));
    shaders.set("radius", radius);
    shaders.set("alpha_cutoff", look.cutoff);
    if (look.values) shaders.set("look", look.values);
    // An open surface casts a shadow whichever way it faces.
    if (shadow || traits.twoSided) gl.disable(gl.CULL_FACE);
    else gl.enable(gl.CULL_FACE);
    gl.frontFace((traits.mirrored !== this.mirrored) !== (cut === "cap") ? gl.CW : gl.CCW);
    gl.bindVertexArray(geometry.array);
    if (style === POINTS) gl.drawArraysInstanced(gl.POINTS, 0, count, instances);
    else if (style === LINES) gl.drawArraysInstanced(gl.TRIANGLES, 0, 6 * instances, count);
    else gl.drawElementsInstanced(gl.TRIANGLES, count, gl.UNSIGNED_INT, 0, instances);
  }
}
