"""The robot's side of teleop_zenoh.py: a simulated arm that obeys live commands, and else stands still.

Usage: python samples/teleop_zenoh_robot.py [tcp/THIS_HOST:7447]
"""

import contextlib
import sys
import threading
import time

from arm import JOINTS, Arm  # isort: skip  # first, as it chooses how MuJoCo draws
import mujoco

from raygrip.bridges.zenoh import Receiver

NAMES = (*JOINTS, "left finger", "right finger")


def film(arm: Arm, receiver: Receiver, stopped: threading.Event) -> None:
    """It draws a copy of the arm, so that a slow picture never holds up the control loop."""
    with contextlib.closing(Arm()) as copy:
        while not stopped.wait(1 / 30):
            copy.data.qpos[:] = arm.data.qpos
            mujoco.mj_forward(copy.model, copy.data)
            receiver.send_image("wrist/compressed", copy.picture())


def control(arm: Arm, receiver: Receiver) -> None:
    goal, gripper, last = None, 0.0, time.perf_counter()
    while True:
        time.sleep(0.01)
        command, now = receiver.command, time.perf_counter()
        if command.live:
            goal, gripper = None, command.gripper
            arm.step(command.position, command.rotation, gripper, now - last)
        else:
            goal = goal or arm.hand()  # where it is, and not where it was last told to go
            arm.step(*goal, gripper, now - last)
        last = now
        receiver.send_state(NAMES, arm.data.qpos[: len(NAMES)], arm.hand())


def serve(address: str, timeout: float = 0.2) -> None:
    arm, stopped = Arm(), threading.Event()
    with Receiver(listen=address, timeout=timeout) as receiver:
        camera = threading.Thread(target=film, args=(arm, receiver, stopped))
        camera.start()
        print(f"The arm is listening on {address}. Ctrl-C stops it.", flush=True)
        try:
            control(arm, receiver)
        finally:
            stopped.set()
            camera.join()


if __name__ == "__main__":
    with contextlib.suppress(KeyboardInterrupt):
        serve(sys.argv[1] if len(sys.argv) > 1 else "tcp/127.0.0.1:7447")
