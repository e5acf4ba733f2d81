"""Steering a robot on another machine, with ROS 2 messages over Zenoh. It needs the extra `zenoh`."""

from raygrip._base.extras import require

require("The Zenoh bridge", "zenoh", "eclipse-zenoh>=1.10,<2 rosbags>=0.11", "zenoh", "rosbags")

from .link import RobotLink  # noqa: E402
from .messages import JointState  # noqa: E402
from .receiver import Receiver, RobotCommand  # noqa: E402

__all__ = ["JointState", "Receiver", "RobotCommand", "RobotLink"]
