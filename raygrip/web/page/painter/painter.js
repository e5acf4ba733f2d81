// The passes of a frame: the sun's shadows, then each view. They are those of render/opengl/renderer.py.

import { Batches, limitsOf } from "./batches.js";
import { Followers } from "./followers.js";
import { determinant, fromRows, inverse, product } from "./matrices.js";
import { drawPanels } from "./panels.js";
import { constant } from "./picture.js";
import { RunPainter } from "./runs.js";
import { Shaders } from "./shaders.js";
import { Shadows } from "./shadows.js";
import { Store } from "./store.js";

/**
 * @typedef {import("./matrices.js").Matrix} Matrix
 * @typedef {import("./batches.js").Run} Run
 *
 * @typedef {object} View
 * @property {string} eye "left", "right" or "none", or "desktop" for one who watches a headset.
 * @property {{x: number, y: number, width: number, height: number}} viewport
 * @property {Matrix} projectionMatrix
 * @property {Matrix} matrix Its pose in tracking space.
 *
 * @typedef {object} Draw A solid thing that needs no vertices. Its `rows` are its matrix in the table "places".
 * @property {string} program
 * @property {string} mode
 * @property {number} count
 * @property {Record<string, number | number[]>} uniforms
 * @property {string} picture
 * @property {string[]} samplers One for each of the picture's textures.
 * @property {number} limits
 */

/** It draws what one stream has sent. A new stream needs a new painter. */
export class Painter {
  #gl;
  #store;
  #shaders;
  #batches;
  #followers;
  #shadows;
  #runs;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.#gl = gl;
    this.#store = new Store(gl);
    this.#shaders = new Shaders(gl, this.#store);
    this.#batches = new Batches(this.#store);
    this.#followers = new Followers(this.#store);
    this.#shadows = new Shadows(gl, this.#store);
    this.#runs = new RunPainter(gl, this.#store, this.#shaders);
  }

  /** @param {ArrayBuffer} message All of it, with its kind. */
  receive(message) {
    this.#store.receive(message);
  }

  /** Settles once the pictures that have come are decoded. */
  async decoded() {
    await Promise.all([...this.#store.pictures.values()].map((picture) => picture.decoding));
  }

  /**
   * @param {WebGLFramebuffer | null} framebuffer It has depth, and its alpha is premultiplied.
   * @param {View[]} views
   * @param {import("./followers.js").Poses | null} poses The newest, in tracking space.
   * @param {boolean} seeThrough Whether the real room shows wherever nothing is drawn.
   */
  draw(framebuffer, views, poses, seeThrough) {
    const gl = this.#gl;
    if (gl.isContextLost()) return;
    const origin = fromRows(this.#store.table("origin").sent);
    const shown = determinant(origin) ? views : []; // which it is not before the first frame has come
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.depthMask(true);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    if (shown.length && this.#followers.move(poses, origin)) this.#shadows.outdate();
    this.#runs.mirrored = determinant(origin) < 0;
    // All come first, as a headset's tiled memory is slow to leave a framebuffer and return.
    const shadowMaps = shown.map((view) => this.#castShadows(view));

    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.clearColor(0, 0, 0, seeThrough ? 0 : 1);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.SCISSOR_TEST);
    for (const [index, view] of shown.entries()) this.#drawView(view, origin, shadowMaps[index], seeThrough);
    gl.disable(gl.SCISSOR_TEST);
    gl.disable(gl.BLEND);
    gl.depthMask(true);
  }

  /** Give back all that it has on the graphics card. */
  delete() {
    for (const part of [this.#store, this.#shaders, this.#shadows]) part.delete();
  }

  /** @param {View} view */
  #castShadows(view) {
    const shaders = this.#shaders;
    const casters = this.#batches.solid().filter((run) => run.traits.castsShadow);
    const surroundings = this.#store.table("surroundings").sent;
    shaders.viewers = this.#store.rules.viewers[view.eye];
    shaders.bindTexture("shadow_map", null);
    const cast = () => {
      const block = this.#frameBlock();
      block.set(surroundings.subarray(0, 16));
      shaders.setFrame(block);
      this.#runs.draw(casters, "shadow");
    };
    const whose = casters.some((run) => run.traits.unseen) ? shaders.viewers : 0;
    return this.#shadows.mapOf(whose, surroundings[19] ? cast : null);
  }

  /** @param {View} view @param {Matrix} origin @param {WebGLTexture} shadowMap @param {boolean} seeThrough */
  #drawView(view, origin, shadowMap, seeThrough) {
    const gl = this.#gl;
    const shaders = this.#shaders;
    const { x, y, width, height } = view.viewport;
    gl.viewport(x, y, width, height);
    gl.scissor(x, y, width, height);
    shaders.viewers = this.#store.rules.viewers[view.eye];
    shaders.setFrame(aimed(this.#frameBlock(), view, origin));
    shaders.bindTexture("shadow_map", shadowMap);
    shaders.bindPicture("light_map", "light");
    if (!shaders.bindPicture("sky_map", "sky")) shaders.bindPicture("sky_map", "light");

    /** @param {boolean} onTop */
    const solid = (onTop) => this.#batches.solid().filter((run) => run.traits.onTop === onTop);
    this.#drawSolid(solid(false));
    for (const [index, draw] of this.#store.notes.get("draws")?.entries() ?? [])
      this.#drawWithoutVertices(draw, index);
    if (!seeThrough) {
      gl.depthMask(false);
      shaders.use("backdrop");
      gl.drawArrays(gl.TRIANGLES, 0, 3);
    }
    this.#blend("scene");
    const top = solid(true);
    if (top.length || this.#store.notes.get("top").length) {
      gl.depthMask(true);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      this.#drawSolid(top);
      this.#blend("top");
    }
  }

  /** `Frame` of common.glsl, without its camera. */
  #frameBlock() {
    const block = new Float32Array(72);
    block.set(this.#store.table("surroundings").sent.subarray(0, 32), 40);
    return block;
  }

  /** @param {Run[]} runs */
  #drawSolid(runs) {
    this.#gl.disable(this.#gl.BLEND);
    this.#gl.depthMask(true);
    this.#runs.draw(runs, "solid");
  }

  /** @param {Draw} draw @param {number} index */
  #drawWithoutVertices(draw, index) {
    const shaders = this.#shaders;
    const { unseen, planes } = limitsOf(BigInt(draw.limits), this.#store.rules);
    const picture = this.#store.pictures.get(draw.picture);
    if (!picture?.textures.length || !(shaders.viewers & ~unseen)) return;
    shaders.use(draw.program);
    shaders.setCuts(planes);
    shaders.set("rows", this.#store.table("places").shown.subarray(12 * index, 12 * index + 12));
    for (const [name, value] of Object.entries({ ...draw.uniforms, ...picture.uniforms }))
      shaders.set(name, value);
    for (const [sheet, sampler] of draw.samplers.entries())
      shaders.bindTexture(sampler, picture.textures[sheet] ?? null);
    this.#gl.drawArrays(constant(this.#gl, draw.mode), 0, draw.count);
  }

  /** @param {"scene" | "top"} layer */
  #blend(layer) {
    const gl = this.#gl;
    gl.depthMask(false);
    gl.enable(gl.BLEND);
    /** @type {import("./store.js").Step[]} */
    const steps = this.#store.notes.get(layer);
    for (const step of steps) {
      if (step.rows) this.#runs.draw(this.#batches.blended(...step.rows), "blended");
      else drawPanels(gl, this.#store, this.#shaders, step);
    }
  }
}

/**
 * Fill in the camera, as `aim` in render/plan/culling.py does.
 * @param {Float32Array} block @param {View} view @param {Matrix} origin
 */
function aimed(block, { matrix, projectionMatrix: lens, viewport: { width, height } }, origin) {
  const eye = product(origin, matrix);
  const back = inverse(eye);
  const toRay = [
    1 / lens[0],
    0,
    0,
    0,
    0,
    1 / lens[5],
    0,
    0,
    0,
    0,
    0,
    0,
    lens[8] / lens[0],
    lens[9] / lens[5],
    -1,
    0,
  ];
  block.set(product(lens, back));
  block.set(product(eye, toRay), 16);
  block.set([eye[12], eye[13], eye[14], 2 / lens[5] / height], 32);
  block.set([width, height, Math.hypot(back[0], back[4], back[8])], 36);
  return block;
}
