"""The commands that turn formats without a reader into ones with."""

from __future__ import annotations

import re
from pathlib import Path

_STEP = (
    "python -m pip install cascadio",
    "python -c \"import cascadio; cascadio.step_to_glb('{name}', '{stem}.glb')\"",
)
_USD = ("python -m pip install usd2gltf", "usd2gltf -i {name} -o {stem}.glb")
_E57 = (
    "python -m pip install pye57",
    "python -c \"import numpy, pye57; f = pye57.E57('{name}'); "
    "scans = [f.read_scan(i, colors=True, intensity=True, ignore_missing_fields=True) "
    "for i in range(f.scan_count)]; "
    "numpy.savetxt('{stem}.xyz', numpy.vstack([numpy.column_stack(list(s.values())) for s in scans]), "
    "'%.12g', header=' '.join(scans[0]).replace('cartesian', '').replace('color', ''))\"",
)
COMMANDS = {
    **dict.fromkeys((".step", ".stp"), _STEP),
    **dict.fromkeys((".usd", ".usda", ".usdc", ".usdz"), _USD),
    ".e57": _E57,
    ".fbx": (
        "sudo apt install assimp-utils",
        "assimp export {name} {stem}.glb",
    ),
    ".xacro": ("python -m pip install xacro", "xacro {name} -o {stem}.urdf"),
}


def conversion(path: Path, suffix: str | None = None) -> str | None:
    """What to run for a file, which is of the kind that its own suffix says unless one is given."""
    if (commands := COMMANDS.get(suffix or path.suffix.lower())) is None:
        return None
    # No way of quoting suits every shell.
    name = path.name if re.fullmatch(r"\w[\w.+-]*", path.name) else f"model{path.suffix}"
    stem = Path(name).stem.removesuffix(".urdf") + ("-expanded" if suffix else "")
    lines = "".join(f"\n    {command.format(name=name, stem=stem)}" for command in commands)
    first = "Convert it" if name == path.name else f"Copy it to {name}, and convert that"
    return f"{first} in its folder with:{lines}"
