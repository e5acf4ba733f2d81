"""Lint, format and type-check the page's JavaScript. It needs npm.

    python -m tools.javascript          (check)
    python -m tools.javascript --fix    (format first)

The pinned packages of tools/rig/web go into the cache of the rigs, once.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RIG = ROOT / "tools/rig/web"


def packages() -> Path:
    """The folder node_modules, which is installed if it is missing."""
    wanted = (RIG / "package.json").read_bytes()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    rigs = Path(os.environ.get("XR_RIG_DIR") or cache / "raygrip-rig")
    folder = rigs / f"web-{hashlib.sha256(wanted).hexdigest()[:8]}"
    if not folder.exists():
        if not (npm := shutil.which("npm")):
            raise SystemExit("The page's checks need npm. Install Node.js.")
        rigs.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=rigs) as scratch:
            (draft := Path(scratch, "web")).mkdir()
            (draft / "package.json").write_bytes(wanted)
            options = "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"
            subprocess.run([npm, "install", *options], cwd=draft, check=True)
            if not folder.exists():  # another process may have been quicker
                draft.rename(folder)
    return folder / "node_modules"


def emulator() -> str:
    """A script that gives a page an emulated Quest 3."""
    scripts = packages() / "iwer/build/iwer.min.js", RIG / "headset.js"
    return "\n;".join(path.read_text(encoding="utf-8") for path in scripts)


def main(fix: bool) -> int:
    modules = packages()
    biome = [modules / "@biomejs/biome/bin/biome", "check", "--error-on-warnings", *["--write"] * fix]
    tsc = [modules / "typescript/bin/tsc", "--project", RIG, "--typeRoots", modules / "@types"]
    return max(subprocess.call(["node", *command], cwd=ROOT) for command in (biome, tsc))


if __name__ == "__main__":
    raise SystemExit(main("--fix" in sys.argv[1:]))
