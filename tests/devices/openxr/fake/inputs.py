"""The fake's actions, spaces and hands. An input is set by its path, and is read through the bindings."""

import ctypes
import math
import re
from ctypes import c_int, c_uint32, c_uint64
from types import SimpleNamespace

import xr

import raygrip as rg

from .core import Core, Result, Space, State, Type, chain, number, require, two_calls
from .frames import posef

PREFIX = "/interaction_profiles/"
GRIP_OFFSET, GRIP_TURN = rg.Vec3(0, -0.02, 0.05), rg.Quat.from_euler(pitch_deg=60)
GAZE, GAZE_AGE = rg.Quat.from_euler(yaw_deg=5), 30_000_000
BARE, ON_CONTROLLER = xr.HandTrackingDataSourceEXT.UNOBSTRUCTED, xr.HandTrackingDataSourceEXT.CONTROLLER


class FakeHand:
    def __init__(self, x):
        self.profile = "oculus/touch_controller"
        self.position, self.rotation = rg.Vec3(x, 1.1, -0.2), rg.Quat.from_euler(pitch_deg=-90)
        self.flags, self.velocity, self.spin = 15, (0, 0, 0), (0, 0, 0)
        self.inputs = {}
        """Such as `{"trigger/value": 1, "thumbstick": (0, 1)}`."""
        self.joint_source, self.joint_flags = None, 15

    def point_at(self, target):
        self.rotation = rg.Quat.looking(rg.Vec3(*target) - self.position)


class Inputs(Core):
    def __init__(self):
        super().__init__()
        self.left, self.right = FakeHand(-0.2), FakeHand(0.2)
        self.refused_profiles, self.pulses = set(), []
        self.stage = rg.Vec3(), rg.Quat()
        self.jitters = False
        """Poses change a little at each sync, as a sensor's do. Turning it off freezes them."""
        self._paths, self._focused, self._noise = {}, False, 0.0

    def forget_paths(self):
        self._paths, self.bindings = {}, {}

    def _path(self, text):
        if text not in self._paths.values():
            self._paths[next(self._handles)] = text
        return next(path for path, known in self._paths.items() if known == text)

    def xrStringToPath(self, instance, text, path):
        c_uint64.from_address(path).value = self._path(ctypes.string_at(text).decode())

    def xrPathToString(self, instance, path, capacity, count, array):
        two_calls([*self._paths[path].encode(), 0], ctypes.c_char, capacity, count, array)

    def _name(self, parent, name, localized):
        siblings = [thing.names for owner, thing in self.objects.values() if owner == parent and thing]
        require(re.fullmatch(rb"[a-z0-9_.-]+", name) and localized, "a bad name")
        require(not any(name == a or localized == b for a, b in siblings), "a name is taken")
        return SimpleNamespace(names=(name, localized))

    def xrCreateActionSet(self, instance, info, made):
        info = xr.ActionSetCreateInfo.from_address(info)
        self.make(made, instance, self._name(instance, info.action_set_name, info.localized_action_set_name))

    def xrDestroyActionSet(self, action_set):
        self.destroy(action_set)

    def xrCreateAction(self, action_set, info, made):
        require(self.attached != action_set, "the set is attached")
        info = xr.ActionCreateInfo.from_address(info)
        action = self._name(action_set, info.action_name, info.localized_action_name)
        action.kind = xr.ActionType(info._action_type).name
        self.make(made, action_set, action)

    def xrSuggestInteractionProfileBindings(self, instance, info):
        require(not self.attached, "the set is attached")
        info = xr.InteractionProfileSuggestedBinding.from_address(info)
        profile = self._paths[info.interaction_profile].removeprefix(PREFIX)
        if profile in self.refused_profiles:
            return Result.ERROR_PATH_UNSUPPORTED
        suggested = info._suggested_bindings[: info.count_suggested_bindings]
        self.bindings[profile] = [(self.thing(one.action), self._paths[one.binding]) for one in suggested]
        return 0

    def xrAttachSessionActionSets(self, session, info):
        require(not self.attached, "a second attachment")
        self.attached = number(xr.SessionActionSetsAttachInfo.from_address(info)._action_sets[0])

    def xrSyncActions(self, session, info):
        self.require_running()
        require(self.attached, "no set is attached")
        self._focused = self.state == State.FOCUSED
        self._noise = (self._noise + 1e-5 * self.jitters) % 1e-4
        return 0 if self._focused else Result.SESSION_NOT_FOCUSED

    def _hand(self, path):
        return getattr(self, self._paths[path].removeprefix("/user/hand/"))

    def xrGetCurrentInteractionProfile(self, session, hand, state):
        profile = self._hand(hand).profile
        path = self._path(PREFIX + profile) if profile in self.bindings else 0
        xr.InteractionProfileState.from_address(state).interaction_profile = path

    def _bound(self, action, hand, kind):
        """The active components of that hand."""
        require(action.kind == kind, f"the action is no {kind}", Result.ERROR_ACTION_TYPE_MISMATCH)
        bindings = self.bindings.get(self._hand(hand).profile, []) if self._focused else []
        start = self._paths[hand] + "/"
        return [
            path.split("/", 5)[5] for bound, path in bindings if bound is action and path.startswith(start)
        ]

    def _values(self, info, kind, rest):
        info = xr.ActionStateGetInfo.from_address(info)
        components = self._bound(self.thing(info.action), info.subaction_path, kind)
        return [self._hand(info.subaction_path).inputs.get(name, rest) for name in components]

    def xrGetActionStateFloat(self, session, info, state):
        values, state = self._values(info, "FLOAT_INPUT", 0), xr.ActionStateFloat.from_address(state)
        state.is_active, state.current_state = bool(values), max(values, default=0)

    def xrGetActionStateVector2f(self, session, info, state):
        values, state = (
            self._values(info, "VECTOR2F_INPUT", (0, 0)),
            xr.ActionStateVector2f.from_address(state),
        )
        state.is_active, state.current_state = bool(values), xr.Vector2f(*max(values, default=(0, 0)))

    def xrApplyHapticFeedback(self, session, info, pulse):
        info, pulse = xr.HapticActionInfo.from_address(info), xr.HapticVibration.from_address(pulse)
        if self._bound(self.thing(info.action), info.subaction_path, "VIBRATION_OUTPUT"):
            self.pulses.append((self._hand(info.subaction_path), pulse.amplitude, pulse.duration))
        return 0 if self._focused else Result.SESSION_NOT_FOCUSED

    def xrEnumerateReferenceSpaces(self, session, capacity, count, array):
        two_calls(self._spaces(), c_int, capacity, count, array)

    def _spaces(self):
        return self.spaces + [Space.LOCAL_FLOOR] * ("XR_EXT_local_floor" in self.enabled)

    def xrCreateReferenceSpace(self, session, info, made):
        info = xr.ReferenceSpaceCreateInfo.from_address(info)
        require(info._reference_space_type in self._spaces(), "that space was not offered")
        height = info.pose_in_reference_space.position.y
        self.make(made, session, SimpleNamespace(kind=info._reference_space_type, height=height))

    def xrCreateActionSpace(self, session, info, made):
        info = xr.ActionSpaceCreateInfo.from_address(info)
        self.make(
            made,
            session,
            SimpleNamespace(kind=None, action=self.thing(info.action), hand=info.subaction_path),
        )

    def xrLocateSpace(self, space, base, time, address):
        require(0 < time < 2**63, "an invalid time", Result.ERROR_TIME_INVALID)
        space, self.base, self.located_at = self.thing(space), self.thing(base), time
        floor = -self.base.height - 1.6 * (self.base.kind == Space.LOCAL)
        position, rotation, flags, hand = rg.Vec3(0, 1.6, 0), rg.Quat(), 15 * self.head_valid, FakeHand(0)
        if tracker := self.tracker_at(space):
            hand, position, rotation, flags = tracker, tracker.position, tracker.rotation, tracker.flags
        elif space.kind == Space.STAGE:
            position, rotation = self.stage
        elif space.kind is None and not space.hand:
            rotation, flags = GAZE, 15 * ("ext/eye_gaze_interaction" in self.bindings)
        elif space.kind is None:
            hand, bound = self._hand(space.hand), self._bound(space.action, space.hand, "POSE_INPUT")
            position, rotation, flags = hand.position, hand.rotation, hand.flags * bool(bound)
            if bound == ["grip/pose"]:
                position, rotation = position + GRIP_OFFSET, rotation * GRIP_TURN
        location = xr.SpaceLocation.from_address(address)
        location._location_flags = flags
        location.pose = posef(
            rg.Vec3(self._noise, floor, 0) + position if flags else [math.nan] * 3, rotation
        )
        if chained := chain(address).get(Type.EYE_GAZE_SAMPLE_TIME_EXT):
            xr.EyeGazeSampleTimeEXT.from_address(chained).time = time - GAZE_AGE
        if chained := chain(address).get(Type.SPACE_VELOCITY):
            motion = xr.SpaceVelocity.from_address(chained)
            motion._velocity_flags = 3 * (hand.velocity is not None)
            motion.linear_velocity = xr.Vector3f(*hand.velocity or (9, 9, 9))
            motion.angular_velocity = xr.Vector3f(*hand.spin)

    def xrCreateHandTrackerEXT(self, session, info, made):
        require(self.senses, "the system tracks no hands", Result.ERROR_FEATURE_UNSUPPORTED)
        left = xr.HandTrackerCreateInfoEXT.from_address(info)._hand == xr.HandEXT.LEFT
        self.make(made, session, self.left if left else self.right)

    def xrLocateHandJointsEXT(self, tracker, info, address):
        hand, locations = self.thing(tracker), xr.HandJointLocationsEXT.from_address(address)
        require(locations.joint_count == 26, "not 26 joints")
        locations.is_active = hand.joint_source is not None and self._focused
        if source := chain(address).get(Type.HAND_TRACKING_DATA_SOURCE_STATE_EXT):
            (c_uint32 * 2).from_address(source + 16)[:] = locations.is_active, hand.joint_source or 0
        for index, joint in enumerate(locations._joint_locations[: 26 * locations.is_active]):
            joint._location_flags, joint.radius = hand.joint_flags, 0.01
            joint.pose = posef(rg.Vec3(0, 0, -0.005 * index) + hand.position, hand.rotation)
