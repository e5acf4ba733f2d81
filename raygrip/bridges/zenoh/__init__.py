"""Steering a robot on another machine, with ROS 2 messages over Zenoh. It needs the extra `zenoh`."""

try:
    from .link import RobotLink
    from .messages import JointState
    from .receiver import Receiver, RobotCommand
except ModuleNotFoundError as error:
    if error.name not in ("zenoh", "rosbags"):
        raise
    raise ImportError("The Zenoh bridge needs its extra: pip install 'raygrip[zenoh]'") from error

__all__ = ["JointState", "Receiver", "RobotCommand", "RobotLink"]
