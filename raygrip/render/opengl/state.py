"""The OpenGL state that drawing takes for granted, which an outside renderer may have changed."""

from __future__ import annotations

from OpenGL import GL

from .fast_gl import bare
from .objects import TEXTURE_UNITS

_ON = GL.GL_DEPTH_TEST, GL.GL_FRAMEBUFFER_SRGB, GL.GL_MULTISAMPLE, GL.GL_PROGRAM_POINT_SIZE
_OFF = (
    GL.GL_BLEND,
    GL.GL_COLOR_LOGIC_OP,
    GL.GL_CULL_FACE,
    GL.GL_DEPTH_CLAMP,
    GL.GL_POLYGON_OFFSET_FILL,
    GL.GL_POLYGON_SMOOTH,
    GL.GL_PRIMITIVE_RESTART,
    GL.GL_RASTERIZER_DISCARD,
    GL.GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL.GL_SAMPLE_ALPHA_TO_ONE,
    GL.GL_SAMPLE_COVERAGE,
    GL.GL_SAMPLE_MASK,
    GL.GL_SCISSOR_TEST,
    GL.GL_STENCIL_TEST,
    *(GL.GL_CLIP_DISTANCE0 + plane for plane in range(8)),
)


def set_frame_state() -> None:
    """What our own code outside a frame may change too: a mirror's blit, or a runtime's copy."""
    for switch in _ON:
        bare.glEnable(switch)
    bare.glDepthFunc(GL.GL_LEQUAL)
    bare.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
    bare.glPolygonOffset(0.1, 4.0)


def set_all_state() -> None:
    set_frame_state()
    for switch in _OFF:
        bare.glDisable(switch)
    GL.glBlendEquation(GL.GL_FUNC_ADD)
    bare.glColorMask(True, True, True, True)
    bare.glDepthMask(True)
    GL.glDepthRange(0, 1)
    GL.glClearColor(0, 0, 0, 0)
    GL.glClearDepth(1)
    GL.glCullFace(GL.GL_BACK)
    bare.glFrontFace(GL.GL_CCW)
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_FILL)
    GL.glPointParameteri(GL.GL_POINT_SPRITE_COORD_ORIGIN, GL.GL_UPPER_LEFT)
    if (GL.glGetIntegerv(GL.GL_MAJOR_VERSION), GL.glGetIntegerv(GL.GL_MINOR_VERSION)) >= (4, 5):
        GL.glClipControl(GL.GL_LOWER_LEFT, GL.GL_NEGATIVE_ONE_TO_ONE)
    for way in ("PACK", "UNPACK"):
        bare.glBindBuffer(getattr(GL, f"GL_PIXEL_{way}_BUFFER"), 0)
        for name, value in {"ALIGNMENT": 4, "ROW_LENGTH": 0, "SKIP_ROWS": 0, "SKIP_PIXELS": 0}.items():
            GL.glPixelStorei(getattr(GL, f"GL_{way}_{name}"), value)
    for unit in TEXTURE_UNITS.values():
        GL.glBindSampler(unit, 0)
    bare.glUseProgram(0)
    bare.glBindVertexArray(0)
    bare.glActiveTexture(GL.GL_TEXTURE0)
