"""Which graphics card a context is on, and how a program is moved to another."""

import re
import sys

from .libraries import load_gl

_SOFTWARE = re.compile(r"llvmpipe|softpipe|swiftshader|basic render|gdi generic", re.IGNORECASE)
# Intel's and AMD's separate cards have a model number such as A770 or RX 7600.
_INTEGRATED = re.compile(
    r"intel(?!.*\b[AB]\d{2,3}M?\b)|radeon(\(TM\))? (graphics|(RX )?vega \d{1,2} graphics|\d{3}M)\b",
    re.IGNORECASE,
)


def card_name() -> str:
    """That of the current context."""
    gl = load_gl()
    return str(gl.glGetString(gl.GL_RENDERER).decode(errors="replace"))


def is_software(card: str) -> bool:
    return bool(_SOFTWARE.search(card))


def is_integrated(card: str) -> bool:
    return bool(_INTEGRATED.search(card))


def choosing_the_card() -> str:
    """What to do on a computer with two cards, as the end of a sentence."""
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts this one, so a setting for it has no effect.
        program = getattr(sys, "_base_executable", sys.executable)
        return (
            f"add {program} under Settings, System, Display, Graphics, and give it the high-performance one"
        )
    return (
        "choose the high-performance one with __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia "
        "for NVIDIA, or DRI_PRIME=1 for AMD and Intel"
    )


def sharing_advice(card: str) -> str:
    """For a runtime that cannot share pictures with a context on that card."""
    return (
        f"This program draws on {card}, and the headset must be on the same graphics card. "
        f"If there are two, {choosing_the_card()}. If not, update the graphics driver and the runtime."
    )
