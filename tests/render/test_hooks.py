import numpy as np
import pytest

import raygrip as rg
from raygrip import ui

from .conftest import AHEAD, SIZE, color_at, shot

pytestmark = pytest.mark.gl

VERTEX = """#version 330 core
uniform mat4 matrix;
void main() { gl_Position = matrix * vec4((gl_VertexID & 1) - 0.5, (gl_VertexID >> 1) + 1.1, -2, 1); }"""
FRAGMENT = "#version 330 core\nout vec4 color; void main() { color = vec4(0, 1, 0, 1); }"


def green_square(eye):
    from OpenGL import GL
    from OpenGL.GL import shaders

    GL.glBindVertexArray(GL.glGenVertexArrays(1))
    stages = (VERTEX, GL.GL_VERTEX_SHADER), (FRAGMENT, GL.GL_FRAGMENT_SHADER)
    program = shaders.compileProgram(*(shaders.compileShader(*stage) for stage in stages))
    GL.glUseProgram(program)
    GL.glUniformMatrix4fv(GL.glGetUniformLocation(program, "matrix"), 1, True, eye.projection @ eye.view)
    GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)


def vandal(eye):
    from OpenGL import GL

    for switch in (GL.GL_SCISSOR_TEST, GL.GL_RASTERIZER_DISCARD, GL.GL_STENCIL_TEST, GL.GL_DEPTH_CLAMP):
        GL.glEnable(switch)
    for switch in (GL.GL_DEPTH_TEST, GL.GL_FRAMEBUFFER_SRGB, GL.GL_MULTISAMPLE, GL.GL_PROGRAM_POINT_SIZE):
        GL.glDisable(switch)
    GL.glScissor(0, 0, 1, 1)
    GL.glViewport(0, 0, 1, 1)
    GL.glColorMask(False, False, False, False)
    GL.glDepthFunc(GL.GL_GREATER)
    GL.glClearDepth(0)
    GL.glBlendEquation(GL.GL_MIN)
    GL.glCullFace(GL.GL_FRONT)
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_LINE)
    GL.glPixelStorei(GL.GL_UNPACK_SKIP_PIXELS, 1)
    GL.glPixelStorei(GL.GL_PACK_ROW_LENGTH, 7)
    GL.glVertexAttrib4f(2, 0, 0, 0, 0)
    GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, 0)
    GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, 0, 0)
    for unit in range(8):
        GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
        GL.glBindTexture(GL.GL_TEXTURE_2D, 0)
        GL.glBindTexture(GL.GL_TEXTURE_BUFFER, 0)
        GL.glBindSampler(unit, GL.glGenSamplers(1))


def test_a_hook_shares_the_scenes_space_and_depth(user):
    for x, z in ((-0.3, -1.8), (0.3, -2.2)):
        user.app.spawn(rg.Mesh.plane(0.2), rg.Material("red", unlit=True), rg.Transform((x, 1.6, z)))
    user.app.spawn(ui.Panel(width=200, height=200, background="blue"), rg.Transform((0, 1.6, -2.2)))
    hook = user.app.spawn(rg.DrawHook(green_square))
    points = (-0.3, 1.6, -1.8), (0.3, 1.6, -2.2), AHEAD
    assert [color_at(user, point).tolist() for point in points] == [[255, 0, 0], [0, 255, 0], [0, 255, 0]]
    hook.visible = False
    assert color_at(user, AHEAD).tolist() == [0, 0, 255]


def test_whatever_state_a_hook_leaves_the_picture_is_the_same(user):
    picture = np.random.default_rng(0).random((8, 8, 3))
    texture = rg.Texture(picture)
    user.app.spawn(rg.Mesh.box(0.5), rg.Material(texture=texture), rg.Transform((-1, 0.5, -3)))
    user.app.spawn(rg.Mesh.sphere(0.3), rg.Material((1, 0, 0, 0.5)), rg.Transform(AHEAD))
    user.app.spawn(rg.PointCloud([(0, 2, -2)], size=0.2))
    user.app.spawn(ui.Panel(ui.Label("Text", font_size=200), ui.Image(texture)), rg.Transform((1, 1.6, -2)))
    before = shot(user)
    user.app.spawn(rg.DrawHook(vandal))
    for _ in range(2):
        assert np.array_equal(shot(user), before)
        texture.update(picture)


def test_a_hook_that_fails_is_heard_and_leaves_drawing_whole(user):
    def fail(eye):
        assert (eye.index, eye.size) == (0, SIZE)
        vandal(eye)
        raise KeyError("mine")

    before = shot(user)
    hook = user.app.spawn(rg.DrawHook(fail))
    with pytest.raises(KeyError, match="mine"):
        shot(user)
    hook.despawn()
    assert np.array_equal(shot(user), before)
