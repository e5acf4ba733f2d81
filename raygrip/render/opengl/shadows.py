"""A map of the sun's shadows. Viewers who do not see the same things have one each."""

from __future__ import annotations

from OpenGL import GL

from ..plan.camera import SHADOW_SIZE
from .fast_gl import bare
from .objects import GlTexture, generate


class ShadowMap:
    def __init__(self) -> None:
        self.drawn: object = None
        """Stands for what it holds."""
        self.texture = GlTexture(
            "shadow_map",
            GL.GL_TEXTURE_2D,
            min_filter=GL.GL_LINEAR,
            mag_filter=GL.GL_LINEAR,
            compare_mode=GL.GL_COMPARE_REF_TO_TEXTURE,
        )
        size = SHADOW_SIZE, SHADOW_SIZE
        GL.glTexImage2D(
            GL.GL_TEXTURE_2D, 0, GL.GL_DEPTH_COMPONENT24, *size, 0, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, None
        )
        self.framebuffer = generate("Framebuffers")
        bare.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, self.texture.handle, 0)
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)
