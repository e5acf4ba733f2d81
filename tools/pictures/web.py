"""The first page of the mode "web", for docs/web.md."""

import raygrip as rg
from tests.support import ROOT
from tests.web.wearer import Wearer
from tools.browser import chromium
from tools.javascript import emulator


def draw() -> None:
    app = rg.App("raygrip demo", "web", headset=rg.HeadsetOptions(web_port=0))
    with app, chromium("--disable-gpu", "--enable-unsafe-swiftshader") as browser:
        page = browser.new_page(viewport={"width": 760, "height": 420})
        page.add_init_script(emulator())
        Wearer(app, page).reads("Enter VR")
        page.screenshot(path=ROOT / "docs/images/web.png")
