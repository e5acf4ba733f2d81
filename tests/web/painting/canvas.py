"""A page with nothing but the painter, to which a test hands the messages of a stream."""

import base64
import os
import time
from pathlib import Path

import numpy as np
from PIL import Image

import raygrip as rg
from raygrip import web
from raygrip.devices.display import EYE_DISTANCE, Fov
from raygrip.render.plan.camera import projection_of
from raygrip.ui.text.atlas import complete_text
from raygrip.web.painting import WebPainter
from raygrip.xr.skeleton import WRIST

SIZE = 800, 450
"""Two rasterisers disagree at edges, which would be too many of the pixels of a smaller picture."""
ADDRESS = "http://localhost/"
"""Playwright answers for it, so nothing is connected to."""
PAGE = """<!doctype html><canvas></canvas><script type="module">
import { Painter } from "./painter/painter.js";
const canvas = document.querySelector("canvas"), gl = canvas.getContext("webgl2");
let painter;
window.receive = (text) => painter.receive(Uint8Array.fromBase64(text).buffer);
window.draw = async ([view, poses, seeThrough]) => {
  const { width, height } = view.viewport, pixels = new Uint8Array(4 * width * height);
  Object.assign(canvas, { width, height });
  await painter.decoded();
  painter.draw(null, [view], poses, seeThrough);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  if (gl.getError()) throw new Error("WebGL refused a call.");
  return pixels.toBase64();
};
window.restart = () => { painter?.delete(); painter = new Painter(gl); };
</script>"""


def open_page(browser):
    def answer(route):
        if name := route.request.url.removeprefix(ADDRESS):
            route.fulfill(path=Path(web.__file__).with_name("page") / name, content_type="text/javascript")
        else:
            route.fulfill(body=PAGE, content_type="text/html")

    page = browser.new_page()
    page.on("console", lambda message: print(message.text))
    page.route("**/*", answer)
    page.goto(ADDRESS)
    return page


def drain(stream):
    """All that it has, once that is encoded."""
    messages, deadline = [], time.monotonic() + 60
    while stream.is_behind:
        assert time.monotonic() < deadline
        messages.append(message) if (message := stream.take()) else time.sleep(0.001)
    return messages


def columns(position, rotation):
    axes = [(*(rotation * axis), 0) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
    return np.array([*axes, (*position, 1)], float).ravel().tolist()


def poses_of(given):
    def matrix(pose):
        return columns(pose.position, pose.rotation) if pose.valid else None

    def wrist(joints):
        return None if joints is None else columns(joints[WRIST, :3], rg.Quat(*joints[WRIST, 3:7].tolist()))

    hands = {
        side: {"grip": matrix(hand.grip), "aim": matrix(hand.aim), "wrist": wrist(hand.joints)}
        for side, hand in (("left", given.left), ("right", given.right))
    }
    return {"head": matrix(given.head), **hands}


class Canvas:
    """It draws from the user's present poses, whenever it was last sent anything."""

    def __init__(self, page, user):
        self.page, self.user, self.painter = page, user, WebPainter(user.app.world)
        self.stream = self.painter.stream()
        page.evaluate("restart()")
        self.catch_up()

    def catch_up(self):
        with complete_text():  # as a screenshot has it, while frames draw only a few new glyphs each
            self.painter.update()
        for message in drain(self.stream):
            self.page.evaluate("text => receive(text)", base64.b64encode(message).decode())

    def picture(self, eye=None, *, see_through=False, newest_poses=True):
        given = self.user.app.input
        shift = {"left": -EYE_DISTANCE / 2, "right": EYE_DISTANCE / 2, None: 0}[eye]
        view = {
            "eye": eye or "none",
            "viewport": {"x": 0, "y": 0, "width": SIZE[0], "height": SIZE[1]},
            "projectionMatrix": projection_of(Fov.of_window(SIZE)).T.ravel().tolist(),
            "matrix": columns(given.head.position + given.head.rotation * (shift, 0, 0), given.head.rotation),
        }
        poses = poses_of(given) if newest_poses else None
        text = self.page.evaluate("what => draw(what)", [view, poses, see_through])
        return np.frombuffer(base64.b64decode(text), np.uint8).reshape(SIZE[1], SIZE[0], 4)[::-1]

    def difference(self, eye=None, **options):
        """The share of pixels that are more than 16 of 255 from OpenGL's.

        With the variable RAYGRIP_WEB_PICTURES set to a folder, it saves both there, and their difference.
        """
        ours = self.picture(eye, **options)[..., :3]
        theirs = self.user.screenshot(size=SIZE, eye=eye)[..., :3]
        apart = np.abs(ours.astype(int) - theirs).max(axis=2) > 16
        if folder := os.environ.get("RAYGRIP_WEB_PICTURES"):
            test = os.environ["PYTEST_CURRENT_TEST"].split("::")[1].split()[0]
            marks = np.repeat(apart[..., None] * np.uint8(255), 3, axis=2)
            name = f"{len([*Path(folder).iterdir()]):02} {test} {apart.mean():.2%}.png"
            Image.fromarray(np.hstack([ours, theirs, marks])).save(Path(folder) / name)
        return apart.mean()
