"""The operator's end. It names raygrip's classes only when it runs, so that a robot never loads them."""

from __future__ import annotations

import functools
import math
import secrets
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

import raygrip as rg
from raygrip._base import checks

from . import messages
from .images import read_image
from .messages import JointState, StampedPose, Switch
from .peer import Endpoints, Peer, checked_topic

if TYPE_CHECKING:
    from raygrip.interaction import ClutchCommand


class RobotLink:
    """Sends a clutch's commands to a robot on another machine, and receives its joints and images.

    ```py
    link = RobotLink(app, connect="tcp/robot.local:7447", cameras={"wrist/compressed": texture.update})
    clutch = rg.Clutch("right", enabled=lambda: link.alive, start_from=link.where)
    app.spawn(clutch)
    app.add_systems(rg.Update, lambda: link.send(clutch.command))
    ```

    The link is connected while the app is open, except during a replay. It accepts connections only at the
    addresses in `listen`. `cameras` maps each image topic to a callback, which is called on another thread
    with each image. Poses are converted between raygrip's axes and ROS's, unless `z_up` says that yours
    already use ROS's. `namespace` is a prefix for every topic, and `config` maps the paths of further Zenoh
    settings to their values.
    """

    def __init__(
        self,
        app: rg.App,
        *,
        connect: Endpoints = (),
        listen: Endpoints = (),
        cameras: Mapping[str, Callable[[NDArray[Any]], object]] | None = None,
        z_up: bool = False,
        namespace: str = "",
        frame_id: str = "base_link",
        timeout: float = 0.2,
        config: Mapping[str, Any] | None = None,
    ) -> None:
        from raygrip.ecs import PreUpdate, group
        from raygrip.recording import Channels

        self._peer = Peer(connect, listen, namespace, config)
        self._cameras = {checked_topic(topic): show for topic, show in (cameras or {}).items()}
        for topic, show in self._cameras.items():
            checks.takes(show, f"The camera {topic!r}", "pixels")
        self._z_up, self._frame_id, self._timeout = z_up, frame_id, checks.positive(timeout, "timeout")
        channels, prefix = app.world.resource(Channels), self._peer.prefix.replace("/", "_")
        self._joints = channels.add(f"{prefix}joint_states", JointState)
        self._poses = channels.add(f"{prefix}current_pose", StampedPose)
        self._status = channels.add(f"{prefix}teleop_status", Switch)
        self._name = secrets.token_hex(4)
        self._forget()
        app.add_systems(rg.Open, self._open)
        app.add_systems(PreUpdate, group(self._listen).before(rg.Stage.POINTERS))
        app.add_systems(rg.Close, self._close)
        if app.world.get_resource(rg.Running):
            self._open(app.world)

    def _forget(self) -> None:
        self._now, self._joints_at, self._pose_at = 0.0, -math.inf, -math.inf
        self._seen = self._uses = 0
        self._lapsed = False
        self._sent: Switch | None = None

    @property
    def alive(self) -> bool:
        """Whether joint states came in the last `timeout` seconds, and the robot will obey this link."""
        status = self._status.latest
        return self._now - self._joints_at <= self._timeout and (status is None or status.on)

    @property
    def joints(self) -> JointState | None:
        """The robot's newest joint state, or `None` before the first one arrives."""
        return self._joints.latest

    @property
    def rejected(self) -> int:
        """How many malformed messages were ignored."""
        return self._peer.rejected

    def where(self) -> tuple[Any, ...] | None:
        """Return the position and rotation of the robot's hand, and its gripper value if the robot sends one.

        The result is `None` if that data is out of date. Pass this method as a clutch's `start_from`.
        """
        pose, status = self._poses.latest, self._status.latest
        if pose is None or self._now - self._pose_at > self._timeout:
            return None
        (x, y, z), (i, j, k, w) = pose.position, pose.rotation
        if not self._z_up:
            x, y, z, i, j, k = -y, z, -x, -j, k, -i
        return rg.Vec3(x, y, z), rg.Quat(i, j, k, w), *([status.gripper] if status else [])

    def send(self, command: ClutchCommand) -> None:
        """Send a command. Call this in every frame, even while the clutch is released, as a heartbeat."""
        live = command.live
        # After a lapse the goal is no longer where the robot is, so nothing is sent until a release.
        self._lapsed = command.engaged and (self._lapsed or not (live and self.alive))
        if self._lapsed or self.joints is None:
            return
        self._sent = Switch(live, command.gripper, self._next_stamp(), self._name)
        if live:
            self._put_pose(messages.TARGET_POSE, command.position, command.rotation, self._sent.stamp_ns)
        self._peer.put(messages.JOY, messages.write_switch(self._sent))

    def send_pose(self, topic: str, position: rg.VecLike, rotation: rg.QuatLike) -> None:
        """Publish another pose, such as the head's, as a PoseStamped.

        The receiver's checks do not apply to it.
        """
        self._put_pose(checked_topic(topic), position, rotation, self.joints.stamp_ns if self.joints else 0)

    def _put_pose(self, topic: str, position: rg.VecLike, rotation: rg.QuatLike, stamp_ns: int) -> None:
        pose = messages.checked_pose(position, rotation, stamp_ns)
        if not self._z_up:
            turned = rg.xr.Pose(rg.Vec3(*pose.position), rg.Quat(*pose.rotation)).to_z_up()
            pose = StampedPose(turned.position, turned.rotation, stamp_ns)
        self._peer.put(topic, messages.write_pose(pose, self._frame_id))

    def _next_stamp(self) -> int:
        """The robot's newest stamp, and a nanosecond more for each use, so that no two commands share one."""
        seen = self.joints.stamp_ns if self.joints else 0
        self._uses, self._seen = self._uses + 1 if seen == self._seen else 0, seen
        return seen + self._uses

    def _listen(self, world: rg.World) -> None:
        """By the frames' times, so that a replay finds the link alive in the same frames."""
        self._now = world.resource(rg.Input).time
        if self._joints.arrived:
            self._joints_at = self._now
        if self._poses.arrived:
            self._pose_at = self._now

    def _open(self, world: rg.World) -> None:
        if world.resource(rg.Running).replaying:
            return
        self._peer.open()
        self._peer.subscribe(messages.JOINT_STATES, messages.read_joints, self._joints.put)
        self._peer.subscribe(messages.CURRENT_POSE, messages.read_pose, self._poses.put)
        self._peer.subscribe(messages.STATUS, messages.read_switch, self._take_status)
        for topic, show in self._cameras.items():
            self._peer.subscribe(topic, functools.partial(read_image, topic), show, bulky=True)

    def _take_status(self, status: Switch) -> None:
        """The name is settled here, as a link has another in a replay."""
        ours = status.operator in ("", self._name)
        self._status.put(Switch(status.on and ours, status.gripper, status.stamp_ns))

    def _close(self) -> None:
        if self._sent is not None:
            stop = Switch(False, self._sent.gripper, self._next_stamp(), self._name)
            self._peer.put(messages.JOY, messages.write_switch(stop))
        self._peer.close()
        self._forget()
