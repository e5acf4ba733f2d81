"""Script the head and controllers of Monado's "remote" driver (protocol mndrmt3).

    with Remote() as rig:
        rig.right.pose.set((0.2, 1.2, -0.4))
        rig.right.trigger = 1.0
        rig.send()

Poses are in STAGE space, in metres, with xyzw quaternions. One client at a time.
"""

import ctypes
import socket
import time
from ctypes import c_bool, c_char, c_float
from pathlib import Path
from typing import ClassVar

MAGIC = b"mndrmt3"


class Pose(ctypes.Structure):
    _fields_: ClassVar = [("orientation", c_float * 4), ("position", c_float * 3)]

    def set(self, position, orientation=(0, 0, 0, 1)):
        self.position[:] = position
        self.orientation[:] = orientation


class Eye(ctypes.Structure):
    # fov is left, right, up, down in radians; pose is relative to the head.
    _fields_: ClassVar = [("fov", c_float * 4), ("pose", Pose), ("_padding", c_char * 4)]


class Head(ctypes.Structure):
    _fields_: ClassVar = [("eyes", Eye * 2), ("pose", Pose), ("use_eyes", c_bool)]


class Controller(ctypes.Structure):
    _fields_: ClassVar = [
        ("pose", Pose),
        ("linear_velocity", c_float * 3),
        ("angular_velocity", c_float * 3),  # in the controller's own frame
        ("curl", c_float * 5),  # little finger first, thumb last
        ("trigger", c_float),
        ("squeeze", c_float),
        ("squeeze_force", c_float),
        ("thumbstick", c_float * 2),
        ("trackpad_force", c_float),
        ("trackpad", c_float * 2),
    ] + [
        (name, c_bool)
        for name in [
            "hand_tracked",
            "active",
            "system_click",
            "system_touch",
            "a_click",
            "a_touch",
            "b_click",
            "b_touch",
            "trigger_click",
            "trigger_touch",
            "thumbstick_click",
            "thumbstick_touch",
            "trackpad_touch",
        ]
    ]


class Packet(ctypes.Structure):
    _fields_: ClassVar = [("magic", c_char * 8), ("head", Head), ("left", Controller), ("right", Controller)]


assert ctypes.sizeof(Packet) == 376


class Remote:
    """Starts from the driver's default state. Edit head, left and right, then send().

    Keep one for many sends: Monado 25.0 never closes an old connection's descriptor.
    """

    def __init__(self, port=4242, timeout=10.0):
        self._timeout = timeout
        self._link = socket.create_connection(("127.0.0.1", port), timeout)
        self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        size = ctypes.sizeof(Packet)
        with self._link.makefile("rb") as stream:
            greeting = stream.read(2 * size)  # the default state, then the current one
        self._packet = Packet.from_buffer_copy(greeting)
        self._packet.magic = MAGIC
        self.head, self.left, self.right = self._packet.head, self._packet.left, self._packet.right

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()

    def close(self):
        self._link.close()

    def send(self):
        """Apply the state. On return the runtime has it, so tests need no sleeps."""
        # The driver never replies. But it stores each packet before it reads the next,
        # so once a second copy has left the kernel's queues the first is in force.
        self._link.sendall(bytes(self._packet) * 2)
        deadline = time.monotonic() + self._timeout
        while self._unread():
            if time.monotonic() > deadline:
                raise TimeoutError("Monado's remote driver is not reading")
            time.sleep(0.0002)

    def _unread(self):
        ends = {self._link.getsockname()[1], self._link.getpeername()[1]}
        rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
        return any(
            row[4] != "00000000:00000000"
            for row in rows
            if {int(row[1][-4:], 16), int(row[2][-4:], 16)} == ends
        )
