"""The system's Chromium under Playwright, for tests and for the manual's pictures."""

import contextlib
import shutil

QUIET = ["--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update"]


@contextlib.contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        options = {"executable_path": shutil.which("chromium"), "args": [*QUIET, "--disable-sync", *flags]}
        with contextlib.closing(playwright.chromium.launch(**options)) as browser:
            yield browser
