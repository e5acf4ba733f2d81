"""The painter behind the real device and socket, in the emulated headset."""

import base64
import io

import numpy as np
import pytest
from PIL import Image

import raygrip as rg

pytestmark = pytest.mark.chromium


def enter(wearer):
    """The emulator draws both eyes into the page's canvas."""
    wearer.page.evaluate("document.querySelector('#canvas').style.visibility = 'visible'")
    return wearer.enter()


def test_each_eye_gets_its_own_picture_and_a_lost_context_gets_both_back(web_app, visit):
    app = web_app()
    app.world.insert_resource(rg.Environment(shadows=False))
    red, blue = (np.full((96, 96, 3), color, np.uint8) for color in ((255, 0, 0), (0, 0, 255)))
    pair = rg.StereoTexture(red, blue)
    app.spawn(rg.CameraFeed(pair, (96, 96, 47.5, 47.5)))
    wearer = enter(visit(app))

    def sees(*colors):
        pixels = np.asarray(Image.open(io.BytesIO(wearer.page.screenshot())).convert("RGB"), int)
        return np.abs(pixels[48, [48, 144]] - [color[0, 0] for color in colors]).max() < 8

    wearer.until(lambda: sees(red, blue))
    pair.update(blue, red)
    wearer.until(lambda: sees(blue, red))

    wearer.page.evaluate("""() => {
      const canvas = document.querySelector("#canvas");
      const context = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
      canvas.addEventListener("webglcontextlost", () => setTimeout(() => context.restoreContext()));
      context.loseContext();
    }""")
    pair.update(red, red)
    wearer.until(lambda: sees(red, red))
    wearer.errors[:] = [
        each for each in wearer.errors if "at onDeviceFrame" not in each.splitlines()[1]
    ]  # the emulator's


AS_A_REAL_HEADSET = """() => {
  const gl = document.querySelector("#canvas").getContext("webgl2");
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  const parts = [[gl.RGBA8, gl.COLOR_ATTACHMENT0], [gl.DEPTH_COMPONENT24, gl.DEPTH_ATTACHMENT]];
  for (const [format, place] of parts) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, 192, 96);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, place, gl.RENDERBUFFER, buffer);
  }
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  Object.defineProperty(XRWebGLLayer.prototype, "framebuffer", {get: () => framebuffer});
  Object.defineProperty(XRView.prototype, "projectionMatrix", {
    get() { return [1, 0, 0, 0, 0, 1, 0, 0, this.eye === "left" ? -0.5 : 0.5, 0.5, -1, -1, 0, 0, -0.06, 0]; },
  });
  window.readLayer = () => {
    const [pixels, before] = [new Uint8Array(192 * 96 * 4), gl.getParameter(gl.READ_FRAMEBUFFER_BINDING)];
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer);
    gl.readPixels(0, 0, 192, 96, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, before);
    return btoa(String.fromCharCode(...pixels));
  };
}"""
"""The emulator's layer has no framebuffer of its own, and its frusta are symmetric."""


def test_it_draws_into_the_layers_framebuffer_through_asymmetric_frusta(web_app, visit):
    app = web_app()
    app.world.insert_resource(rg.Environment(sky="#0000ff", horizon="#0000ff", floor="#00ff00"))
    app.spawn(rg.Mesh.box(1), rg.Material("#ff0000", unlit=True), rg.Transform((0, 1.6, -10)))
    wearer = visit(app)
    wearer.page.evaluate(AS_A_REAL_HEADSET)
    enter(wearer)

    def layer():
        pixels = np.frombuffer(base64.b64decode(wearer.page.evaluate("readLayer()")), np.uint8)
        return pixels.reshape(96, 192, 4)[..., :3]  # from the bottom up

    # Straight ahead is a quarter of the way up, and a quarter of the way out from the nose.
    wearer.until(lambda: (layer()[24, [72, 120]] == (255, 0, 0)).all())
    assert layer()[[4, 32], 20].argmax(axis=1).tolist() == [1, 2]  # and the sky's horizon is as low
