"""The script and the modules beside it: which they are, and when one has been saved."""

from __future__ import annotations

import contextlib
import importlib
import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType, SimpleNamespace
from typing import NamedTuple

import watchfiles

QUIET_SECONDS = 0.04
"""A save is over once its files have stayed as they are for so long."""
HALF_SAVED_SECONDS = 1.0
"""Until then, a file that is empty or gone is taken to be in the middle of a save."""
LOOK_MS = 500
"""How often the files are looked at unasked, as network drives send no events."""


class Stamp(NamedTuple):
    size: int = 0
    modified_ns: int = 0
    inode: int = 0

    @staticmethod
    def of(path: Path) -> Stamp:
        try:
            status = path.stat()
        except OSError:
            return Stamp()
        return Stamp(status.st_size, status.st_mtime_ns, status.st_ino)


class SourceFiles:
    """Only files that the script has imported count, so swap files and what it writes do not."""

    def __init__(self, script: Path) -> None:
        self.script, self.folder = script.absolute(), script.resolve().parent
        self.saved = threading.Event()
        self._stamps: dict[Path, Stamp] = {}
        """Of each file as it was read."""
        self._modules: set[str] = set()
        self._libraries = {name.partition(".")[0] for name in sys.modules}
        self._changed_early: set[Path] = set()
        self._starting = False
        self._lock, self._stopped = threading.RLock(), threading.Event()

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        logging.getLogger("watchfiles").setLevel(logging.ERROR)  # the script may turn logging on
        thread = threading.Thread(target=self._watch, name="raygrip watch", daemon=True)
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        thread.start()
        try:
            yield
        finally:
            self._stopped.set()
            sys.meta_path.remove(self)
            thread.join()
            self._forget_modules()

    def __contains__(self, filename: str) -> bool:
        return Path(filename) in self._stamps

    def begin_run(self) -> None:
        self._forget_modules()
        with self._lock:
            self._stamps, self._starting = {self.script: Stamp.of(self.script)}, True
            self.saved.clear()

    def end_start(self) -> list[Path]:
        """Returns the modules that changed during this start and the last, and so are the script's own work.

        Those changes are ignored, or it would be run again for ever.
        """
        with self._lock:
            if not self._starting:
                return []
            changed = set(self._changes()) - {self.script}
            own, self._changed_early, self._starting = changed & self._changed_early, changed, False
            self._stamps |= {path: Stamp.of(path) for path in own}
            return sorted(own)

    def expect(self, module: str) -> None:
        """Writing a module that was not found counts as a save."""
        stem = self.folder.joinpath(*module.split("."))
        self._note(stem.parent / f"{stem.name}.py", stem / "__init__.py")

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """As one of `sys.meta_path`, it takes the modules and packages that lie directly in the folder."""
        top = name.partition(".")[0]
        spec = None if top in self._libraries else PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin is None or type(spec.loader) is not SourceFileLoader:
            return None
        file = Path(spec.origin)
        if file != self.folder / f"{top}.py" and not file.is_relative_to(self.folder / top):
            return None
        self._note(file)
        self._modules.add(name)
        spec.loader = _FreshLoader(name, spec.origin)
        return spec

    def _note(self, *files: Path) -> None:
        with self._lock:
            self._stamps = {file: Stamp.of(file) for file in files} | self._stamps

    def _forget_modules(self) -> None:
        while self._modules:
            package, _, last = (name := self._modules.pop()).rpartition(".")
            sys.modules.pop(name, None)
            if package in sys.modules:  # a folder without __init__.py stays
                vars(sys.modules[package]).pop(last, None)
        importlib.invalidate_caches()

    def _changes(self) -> dict[Path, Stamp]:
        return {path: now for path, read in self._stamps.items() if (now := Stamp.of(path)) != read}

    def _watch(self) -> None:
        while not self._stopped.is_set():
            with contextlib.suppress(OSError, RuntimeError):  # a folder is gone, or the system has no watches
                for _ in self._events():
                    self._look()
                continue
            self._stopped.wait(LOOK_MS / 1000)
            self._look()

    def _events(self) -> Iterable[object]:
        """They end when other files count. Folders are watched, as editors replace a file to save it."""
        stamps = self._stamps
        return watchfiles.watch(
            *{self.folder, *(path.resolve().parent for path in stamps if path.exists())},
            watch_filter=None,
            recursive=False,  # a virtual environment may be in there
            debounce=50,
            step=20,
            rust_timeout=LOOK_MS,
            yield_on_timeout=True,
            stop_event=SimpleNamespace(
                is_set=lambda: self._stopped.is_set() or self._stamps.keys() != stamps.keys()
            ),
        )

    def _look(self) -> None:
        deadline, before = time.monotonic() + HALF_SAVED_SECONDS, None
        while not self.saved.is_set():
            with self._lock:
                if self._starting or not (changes := self._changes()):
                    return
                whole = changes == before and all(stamp.size for stamp in changes.values())
                if whole or time.monotonic() > deadline:
                    self.saved.set()
            before = changes
            time.sleep(QUIET_SECONDS)


class _FreshLoader(SourceFileLoader):
    """Cached bytecode goes by whole seconds and size, and so would hide a quick change of one digit."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)
