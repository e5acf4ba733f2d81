// Reads a WebXR frame as the message that server/messages.py describes.

/** Chrome refuses a longer one. */
const LONGEST_EFFECT_MS = 5000;

/** @param {number} value */
const rounded = (value) => Math.round(value * 1e5) / 1e5;
/** @param {DOMPointReadOnly} point */
const triple = ({ x, y, z }) => [x, y, z].map(rounded);
/** @param {DOMPointReadOnly} point */
const quaternion = ({ x, y, z, w }) => [x, y, z, w].map(rounded);

/** @param {XRRigidTransform} transform */
export function placeOf({ position, orientation }) {
  return { position: triple(position), rotation: quaternion(orientation) };
}

/** @param {XRPose | null | undefined} pose */
export function poseOf(pose) {
  if (!pose) return null;
  return {
    ...placeOf(pose.transform),
    tracked: !pose.emulatedPosition,
    velocity: pose.linearVelocity && triple(pose.linearVelocity),
    spin: pose.angularVelocity && triple(pose.angularVelocity),
  };
}

/**
 * The controller or bare hand on one side. A gaze or a touch on a screen is neither.
 * @param {XRSession} session
 * @param {XRHandedness} side
 */
export function sourceOf(session, side) {
  return [...session.inputSources].find(
    (source) => source.handedness === side && source.targetRayMode === "tracked-pointer",
  );
}

/**
 * Returns the hand as it is sent, and the matrices by which the painter moves what follows it.
 * @param {XRFrame} frame
 * @param {XRReferenceSpace} space
 * @param {XRHandedness} side
 */
export function readHand(frame, space, side) {
  const source = sourceOf(frame.session, side);
  if (!source) return { sent: null, matrices: null };
  const aim = frame.getPose(source.targetRaySpace, space);
  const grip = source.gripSpace && frame.getPose(source.gripSpace, space);
  const joints = [...(source.hand?.values() ?? [])].map((joint) => frame.getJointPose?.(joint, space));
  const seen = joints.filter((joint) => !!joint).filter((joint) => !joint.emulatedPosition);
  const sent = {
    profiles: source.profiles,
    aim: poseOf(aim),
    grip: poseOf(grip),
    buttons: Array.from(source.gamepad?.buttons ?? [], (button) => rounded(button?.value ?? 0)),
    axes: Array.from(source.gamepad?.axes ?? [], (axis) => rounded(axis ?? 0)),
    bare: !!source.hand,
    joints: seen.length === 25 ? seen.map(jointOf) : null,
  };
  /** @param {XRPose | null | undefined} pose */
  const matrixOf = (pose) => pose?.transform.matrix ?? null;
  return {
    sent,
    matrices: { grip: matrixOf(grip), aim: matrixOf(aim), wrist: sent.joints && matrixOf(seen[0]) },
  };
}

/**
 * The Gamepad standard has `vibrationActuator`, and a Quest has the older `hapticActuators`.
 * @param {Gamepad | undefined} gamepad @param {number} amplitude @param {number} milliseconds
 */
export async function vibrate(gamepad, amplitude, milliseconds) {
  const actuator = gamepad?.hapticActuators?.[0];
  if (actuator?.pulse) return actuator.pulse(amplitude, milliseconds);
  const duration = Math.min(milliseconds, LONGEST_EFFECT_MS);
  const effect = { duration, strongMagnitude: amplitude, weakMagnitude: amplitude };
  return gamepad?.vibrationActuator?.playEffect("dual-rumble", effect);
}

/** @param {XRJointPose} joint */
function jointOf({ transform, radius }) {
  return [...triple(transform.position), ...quaternion(transform.orientation), rounded(radius ?? 0.008)];
}
