"""What counts as a save, and what is imported again."""

import sys
import time

from .editor import heard, script


def idle(seconds):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        yield


def test_each_way_to_save_is_one_reload(editor, bench):
    file, swap = editor.folder / "app.py", editor.folder / ".app.py.swp"

    def story():
        swap.write_text(script("renamed"))
        swap.replace(file)
        yield from editor.sees("renamed")
        with file.open("w") as truncated:
            yield from idle(0.2)
            truncated.write(script("truncated"))
        yield from editor.sees("truncated")
        file.rename(editor.folder / "app.py~")
        yield from idle(0.2)
        file.write_text(script("Größe"), encoding="utf-8-sig", newline="\r\n")
        yield from editor.sees("Größe")

    editor.save(script())
    assert editor.watch(story()) == 130
    assert (editor.apps, bench.made, bench.closed) == (4, 1, 1)


def test_modules_and_packages_beside_it_are_imported_again_and_libraries_are_not(editor, bench, monkeypatch):
    def save(number):
        for name in ("beside.py", "package/inner.py", "plain_folder/inner.py", ".venv/library.py"):
            editor.save(f"N = {number}\n", name)

    def story():
        for number in (2, 3):  # within a second and of one size, which cached bytecode would miss
            save(number)
            yield from editor.sees(f"{number} {number} {number} 1")

    save(1)
    editor.save("from .inner import N\n", "package/__init__.py")
    monkeypatch.syspath_prepend(editor.folder / ".venv")
    imports = "import beside, package, library\nfrom plain_folder import inner\n"
    editor.save(script(body=imports + "button.text = f'{beside.N} {package.N} {inner.N} {library.N}'"))
    editor.watch(story())
    del sys.modules["library"], sys.modules["plain_folder"]
    assert "beside" not in sys.modules


def test_what_the_app_writes_causes_no_loop(editor, bench, capsys):
    def story():
        for name in ("log.txt", "unused.py", ".app.py.swp", "#app.py#"):
            editor.save("x", name)
        yield from idle(0.8)

    editor.save("", "settings.py")
    body = "import settings\nwith open(settings.__file__, 'a') as file: file.write('#')\nheard.append('ran')"
    editor.save(script(body=body))
    editor.watch(story())
    assert heard == ["ran"] * 2
    assert "settings.py changes whenever the script starts" in capsys.readouterr().err


def test_writing_a_missing_module_recovers(editor, bench):
    def story():
        yield from editor.sees("ModuleNotFoundError")
        editor.save("def broken(:\n", "later.py")
        yield from editor.sees("later.py, line 1")
        assert "Called from app.py, line 7" in editor.texts()
        editor.save("N = 1\n", "later.py")
        yield from editor.sees("one")

    editor.save(script(body="import later"))
    assert editor.watch(story()) == 130
