// What this browser can do, and what to tell its user when it cannot enter VR.

const ELSEWHERE = "Open this app's address in a headset's own browser.";

/** @param {XRSessionMode} mode */
export async function supports(mode) {
  return (await navigator.xr?.isSessionSupported(mode).catch(() => false)) ?? false;
}

/**
 * Why VR cannot be entered, or "" if it can.
 * @param {boolean} hasWebGl
 */
export async function findObstacle(hasWebGl) {
  if (!isSecureContext) return "Browsers allow VR only at an https:// address, or at localhost.";
  if (!hasWebGl) return "This browser has no WebGL 2. Turn on its graphics acceleration, or use another.";
  if (!navigator.xr) return `This browser has no WebXR, so it cannot enter VR. ${ELSEWHERE}`;
  if (!(await supports("immersive-vr"))) return `This browser finds no headset. ${ELSEWHERE}`;
  return "";
}

/** @param {unknown} error What starting a session threw. */
export function explain(error) {
  const { name, message } = /** @type {Error} */ (error);
  if (name === "SecurityError" || name === "NotAllowedError") {
    return "The browser was not allowed to enter VR. Allow it in this site's permissions, and try again.";
  }
  if (name === "InvalidStateError") return "Another page is in VR already. Close it, and try again.";
  if (name === "NotSupportedError") {
    return "The headset refused. Allow VR in this site's permissions, and check that its floor is set up.";
  }
  return `VR could not be entered. ${message}`;
}
