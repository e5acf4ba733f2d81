"""Signs that a test reaches a robot or another machine, and so must not be run twice unasked."""

import contextlib
import os
import re
import socket
import stat

from raygrip.ecs import World
from raygrip.interaction import Clutch

MOST_DESCRIPTORS = 256
_SERIAL = re.compile(r"/dev/(tty(USB|ACM|AMA|THS|S)\d|tty\.|cu\.)")


def has_clutch(world: World) -> bool:
    return len(world.query(Clutch)) > 0


def connections() -> set[int]:
    """The descriptors of the process's network sockets and serial ports. Windows does not list them."""
    return set(filter(_leads_out, range(3, MOST_DESCRIPTORS))) if os.name == "posix" else set()


def _leads_out(descriptor: int) -> bool:
    with contextlib.suppress(OSError):
        if not stat.S_ISSOCK(os.fstat(descriptor).st_mode):
            return _SERIAL.match(os.ttyname(descriptor)) is not None
        view = socket.socket(fileno=descriptor)
        family, _ = view.family, view.detach()
        return family != socket.AF_UNIX
    return False
