"""Against a real Jupyter kernel, and a real IPython prompt."""

import os
import subprocess
import sys

import pytest

CELL = """
import asyncio, raygrip as rg
app = rg.App({title!r}, mode={mode!r})
app.world.insert_resource(rg.Environment(shadows=False))
cube = app.spawn(rg.Mesh.box(0.3), rg.Material("red", unlit=True), rg.Transform((0, 1.6, -1)))
app.run()
"""


@pytest.fixture
def cell(tmp_path):
    """Runs a cell, and gives what it printed and the HTML that it showed."""
    from jupyter_client.manager import KernelManager

    transport = {} if sys.platform == "win32" else {"transport": "ipc", "ip": str(tmp_path / "k")}
    manager = KernelManager(connection_file=str(tmp_path / "kernel.json"), **transport)
    manager.start_kernel(env={**os.environ, "IPYTHONDIR": str(tmp_path)})
    client = manager.client()

    def run(code):
        messages = []
        reply = client.execute_interactive(code, timeout=120, output_hook=messages.append)["content"]
        assert reply["status"] == "ok", "\n".join(reply["traceback"])
        outputs = [message["content"] for message in messages]
        return "".join(
            each.get("text") or each.get("data", {}).get("text/html", "") for each in outputs
        ).strip()

    try:
        client.start_channels()
        client.wait_for_ready(120)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_an_app_runs_on_between_cells_until_its_cell_is_run_again_or_it_fails(cell):
    start = CELL.format(title="Cells", mode="headless")
    cell(start)
    cell("script = app.start(app.tween(cube, 0.1, position=(1, 2, 3)))")
    assert cell("await script; print(cube[rg.Transform].position)") == "Vec3(1, 2, 3)"

    cell("first, endless = app, app.start(app.wait(1e9))")
    cell(start)
    stands = "then = {0}.input; await asyncio.sleep(0.02); print({0}.input is then)"
    assert (cell(stands.format("first")), cell("print(endless.done)")) == ("True", "True")

    rounds = """
app.close(); app.run(); app.run()
before = app.world.resource(rg.Time).frame
for _ in range(10):
    await asyncio.sleep(0)
print(app.world.resource(rg.Time).frame - before)
"""
    assert cell(rounds) == "10"

    failing = "app.add_systems(rg.Update, lambda: 1 / 0); app.run()"
    assert "ZeroDivisionError" in cell(
        "app.close(); app.run(); app.add_systems(rg.Update, lambda: 1 / 0)\nawait asyncio.sleep(0.02)"
    )
    assert cell(stands.format("app")) == "True"
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        cell(failing)


@pytest.mark.desktop
def test_running_the_cell_again_closes_the_earlier_window(cell):
    def windows():
        found = subprocess.run(["xdotool", "search", "--name", "^Notebook"], capture_output=True, text=True)
        ask = [["xdotool", "getwindowname", window] for window in found.stdout.split()]
        return [subprocess.check_output(command, text=True).strip() for command in ask]

    middle = "await app.wait(); print(app.screenshot(size=(9, 9))[4, 4, :3].tolist())"
    for title in ("Notebook 1", "Notebook 2"):
        cell(CELL.format(title=title, mode="simulator"))
        assert (cell(middle), windows()) == ("[255, 0, 0]", [title])
    cell("cube.insert(rg.Material('blue', unlit=True))")
    assert cell(middle) == "[0, 0, 255]"
    cell("app.close()")
    assert windows() == []


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_an_app_runs_on_at_ipythons_prompt(tmp_path):
    import pexpect

    (tmp_path / "scene.py").write_text(
        CELL.format(title="Prompt", mode="headless")
        + "async def greet():\n    await app.wait(0.1)\n"
        + "    print('frames', 'ran')\napp.start(greet())\n"
    )
    environment = {**os.environ, "IPYTHONDIR": str(tmp_path), "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    arguments = ["-m", "IPython", "--no-banner", "-i", str(tmp_path / "scene.py")]
    with pexpect.spawn(sys.executable, arguments, env=environment, timeout=120) as prompt:
        assert prompt.expect(["frames ran", "Traceback"]) == 0
        prompt.send("print(app.title * 2)\r")
        assert prompt.expect(["PromptPrompt", "Traceback"]) == 0
