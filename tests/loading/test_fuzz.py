"""A file that is damaged at random loads or raises a ValueError. RAYGRIP_FUZZ sets how many are tried."""

import os
import random
import re

import numpy as np
import pytest

from .files import SQUARE, ply
from .more_files import ARM, PACKED, POINTS, dae, las, model_3mf, pcd, three_mf

ROUNDS = int(os.environ.get("RAYGRIP_FUZZ", "60"))
WORDS = b"0 -1 1e308 1e-320 nan inf 4294967296 99999999999999999999 0.5 x rgb list , ;".split()
WORDS += [b"", b'"', b"#", b"\xff", b"\xc2\xb2", b"\0", b"\r", b"\n", b"\t"]
SPLATS = "float x, float y, float z, float f_dc_0, float f_dc_1, float f_dc_2, float opacity, float intensity"
SEEDS = {
    "text.pcd": lambda: pcd("ascii", rgb=PACKED, intensity=np.arange(4.0)),
    "binary.pcd": lambda: pcd("binary", rgb=PACKED.view("f4")),
    "packed.pcd": lambda: pcd("binary_compressed", POINTS.repeat(9, axis=0)),
    "a.xyz": lambda: b"title\n1 2 3 4 5 6\n7.5 8 9 10 11 12\n",
    "a.csv": lambda: b'name;X;y;z;rgb;i\n"a";1,5;2;3;4;5\nb;6;7;8;9;10\n',
    "a.pts": lambda: b"2\n1 2 3 4 5 6 7\n7 6 5 4 3 2 1\n",
    "mesh.ply": lambda: ply(SQUARE, [(0, 1, 2), (0, 1, 2, 3)]),
    "splats.ply": lambda: ply(np.c_[POINTS, POINTS, POINTS][:, :8], properties=SPLATS),
    "a.urdf": ARM.encode,
    "a.dae": lambda: dae().encode(),
    "a.3mf": lambda: model_3mf().encode(),
    "a.las": las,
    "a.laz": lambda: las(compressed=True),
    "layered.laz": lambda: las(compressed=True, form=7),
}


def damaged(content, chance):
    for _ in range(chance.randint(1, 3)):
        words = list(re.finditer(rb"[\w.-]+", content))
        if words and chance.random() < 0.6:
            start, end = chance.choice(words).span()
            new = chance.choice([chance.choice(WORDS), chance.choice(words)[0]])
        else:
            start = chance.randrange(len(content) + 1)
            size = chance.choice([1, 1, 4])
            end, new = start + chance.choice([size, size, size, 0, 30]), chance.randbytes(size)
        content = content[:start] + new + content[end:]
    return content


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", SEEDS)
def test_damage_is_survived(load, name):
    pack = three_mf if name.endswith(".3mf") else bytes
    sound, refused = SEEDS[name](), 0
    load(name, pack(sound))
    for seed in range(ROUNDS):
        try:
            load(name, pack(damaged(sound, random.Random(seed)))).despawn()
        except ValueError as error:
            assert name in str(error), seed
            refused += 1
    assert refused
