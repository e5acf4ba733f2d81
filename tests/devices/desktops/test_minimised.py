import faulthandler

import pytest

import raygrip as rg
from raygrip.app.loop import Loop


@pytest.mark.wayland
def test_frames_go_on_while_the_window_is_minimised():
    """glfw cannot tell that it is, and the compositor asks for no more pictures."""
    with rg.App(mode="simulator") as app:
        app.step()
        window = app.world.resource(Loop).device._window
        window.glfw.set_window_size(window.handle, 160, 100)
        window.glfw.iconify_window(window.handle)
        faulthandler.dump_traceback_later(90, exit=True)  # the swap would block for ever, and Ctrl-C too
        times = [app.step().input.time for _ in range(60)]
        faulthandler.cancel_dump_traceback_later()
        assert app.input.display_hz > 0
        assert times[-1] - times[0] > 58 / app.input.display_hz, "it runs faster than the monitor"
