"""What users do with their hands: pointing, poking, grabbing, operating handles and travelling."""

from .access import Access
from .button_hints import ButtonHints
from .clutch import Clutch
from .clutch_command import ClutchCommand, ClutchReleased
from .gizmo.component import Gizmo, GizmoChange, GizmoCommit, GizmoHeld
from .grab import Drop, Grab, Grabbable, Guided, Held, Use
from .handles import Dial, HandleChange, HandleCommit, Hinge, Slide
from .home import FliesHome
from .joystick import Joystick
from .locomotion import Locomotion, Teleported
from .pointers import Pointers
from .pulled import Pulled
from .push_button import Pokeable, PushButton
from .sockets import Socket, Socketed, SocketReject, SocketRelease, SocketTake
from .teleport import Teleportable

__all__ = [
    "Access",
    "ButtonHints",
    "Clutch",
    "ClutchCommand",
    "ClutchReleased",
    "Dial",
    "Drop",
    "FliesHome",
    "Gizmo",
    "GizmoChange",
    "GizmoCommit",
    "GizmoHeld",
    "Grab",
    "Grabbable",
    "Guided",
    "HandleChange",
    "HandleCommit",
    "Held",
    "Hinge",
    "Joystick",
    "Locomotion",
    "Pointers",
    "Pokeable",
    "Pulled",
    "PushButton",
    "Slide",
    "Socket",
    "SocketReject",
    "SocketRelease",
    "SocketTake",
    "Socketed",
    "Teleportable",
    "Teleported",
    "Use",
]
