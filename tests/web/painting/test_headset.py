"""The painter behind the real device and socket, in the emulated headset."""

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
