// A WebXR session. In each frame it sends the input, and draws from the newest poses.

import { randomName } from "./link.js";
import { supports } from "./support.js";
import { placeOf, poseOf, readHand, sourceOf, vibrate } from "./xr-input.js";

const NEAR = 0.03;
const FAR = 2000;
const NO_PASSTHROUGH = "The browser offers no passthrough, so the sky stays.";
const NO_STAGE = "The headset offers no stage, so recentring will move the scene. Set up its boundary.";

/**
 * @typedef {object} AppSettings
 * @property {string} title
 * @property {boolean} inputOnly
 * @property {boolean} passthrough
 * @property {number} renderScale
 * @property {number | null} displayHz
 * @property {"local" | "stage"} space
 */

/**
 * It is worked out ahead, as a session must be asked for while the click is fresh.
 * @param {AppSettings} app
 * @returns {Promise<XRSessionMode>}
 */
export async function modeFor(app) {
  const wantsRoom = app.passthrough || app.inputOnly;
  return wantsRoom && (await supports("immersive-ar")) ? "immersive-ar" : "immersive-vr";
}

export class Session {
  #session;
  #space;
  #link;
  #stage;
  #scale;
  #spaceName = randomName();
  #spaceBefore = "";
  /** @type {ReturnType<typeof placeOf> | null} */
  #offset = null;

  /**
   * @param {XRSessionMode} mode
   * @param {AppSettings} app
   * @param {import("./link.js").Link} link
   * @param {import("./stage.js").Stage} stage
   * @param {() => void} onEnd
   */
  static async start(mode, app, link, stage, onEnd) {
    const wantsStage = app.space === "stage";
    const session = await /** @type {XRSystem} */ (navigator.xr).requestSession(mode, {
      requiredFeatures: ["local-floor"],
      optionalFeatures: wantsStage ? ["hand-tracking", "bounded-floor"] : ["hand-tracking"],
    });
    session.addEventListener("end", onEnd);
    try {
      const room = wantsStage && (await session.requestReferenceSpace("bounded-floor").catch(() => null));
      if (wantsStage && !room) link.report(NO_STAGE);
      if (app.passthrough && mode !== "immersive-ar") link.report(NO_PASSTHROUGH);
      const space = room || (await session.requestReferenceSpace("local-floor"));
      const started = new Session(session, space, link, stage, app.renderScale);
      await started.attach();
      if (app.displayHz) askForRate(session, app.displayHz);
      session.requestAnimationFrame((_, frame) => started.#frame(frame));
      return started;
    } catch (error) {
      await session.end().catch(console.warn); // it may have ended already
      throw error;
    }
  }

  /**
   * @param {XRSession} session
   * @param {XRReferenceSpace} space
   * @param {import("./link.js").Link} link
   * @param {import("./stage.js").Stage} stage
   * @param {number} scale
   */
  constructor(session, space, link, stage, scale) {
    this.#session = session;
    this.#space = space;
    this.#link = link;
    this.#stage = stage;
    this.#scale = scale;
    // A hidden session gets no more frames, so the app is told at once.
    session.addEventListener("visibilitychange", () => {
      if (session.visibilityState !== "visible") link.send(this.#header());
    });
    space.addEventListener("reset", (event) => {
      const { transform } = /** @type {XRReferenceSpaceEvent} */ (event);
      this.#spaceBefore = this.#spaceName;
      this.#spaceName = randomName();
      this.#offset = transform ? placeOf(transform) : null;
    });
  }

  /** Give the session a layer to draw on. A context that was lost needs a new one. */
  async attach() {
    const gl = /** @type {WebGL2RenderingContext} */ (this.#stage.gl);
    await gl.makeXRCompatible();
    const baseLayer = new XRWebGLLayer(this.#session, gl, { framebufferScaleFactor: this.#scale });
    this.#session.updateRenderState({ baseLayer, depthNear: NEAR, depthFar: FAR });
  }

  /** @param {{side: XRHandedness, amplitude: number, seconds: number}} pulse */
  vibrate({ side, amplitude, seconds }) {
    vibrate(sourceOf(this.#session, side)?.gamepad, amplitude, Math.max(1, seconds * 1000)).catch(
      console.warn,
    );
  }

  end() {
    this.#session.end().catch(console.warn);
  }

  #header() {
    const sees = this.#link.lively && !this.#stage.gl?.isContextLost(); // nobody should steer blind
    return {
      type: "xr",
      time: performance.now(),
      space: this.#spaceName,
      before: this.#spaceBefore,
      offset: this.#offset,
      focused: sees && this.#session.visibilityState === "visible",
      hz: this.#session.frameRate ?? 0,
    };
  }

  /** @param {XRFrame} frame */
  #frame(frame) {
    const session = this.#session;
    session.requestAnimationFrame((_, next) => this.#frame(next));
    if (session.visibilityState === "hidden") return;
    const header = this.#header();
    const viewer = frame.getViewerPose(this.#space);
    const left = readHand(frame, this.#space, "left");
    const right = readHand(frame, this.#space, "right");
    const ahead = Math.min(100, Math.max(0, (frame.predictedDisplayTime ?? 0) - header.time));
    this.#link.sendInput({ ...header, ahead, head: poseOf(viewer), left: left.sent, right: right.sent });

    const layer = session.renderState.baseLayer;
    if (!layer || !viewer) return;
    // A scene that has stopped is not shown, or an operator would take a frozen camera for a live one.
    if (!this.#link.lively) return this.#stage.blank(layer.framebuffer);
    const views = viewer.views.map((view) => ({
      eye: view.eye,
      viewport: /** @type {XRViewport} */ (layer.getViewport(view)),
      projectionMatrix: view.projectionMatrix,
      matrix: view.transform.matrix,
    }));
    const poses = { head: viewer.transform.matrix, left: left.matrices, right: right.matrices };
    const blendMode = session.environmentBlendMode ?? "opaque"; // a browser without AR has none
    this.#stage.draw(layer.framebuffer, views, poses, blendMode !== "opaque");
  }
}

/**
 * @param {XRSession} session
 * @param {number} hz
 */
function askForRate(session, hz) {
  const [nearest] = [...(session.supportedFrameRates ?? [])].sort(
    (a, b) => Math.abs(a - hz) - Math.abs(b - hz),
  );
  if (nearest) session.updateTargetFrameRate(nearest).catch(console.warn);
}
