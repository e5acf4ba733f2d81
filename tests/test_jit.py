import os

from tests.support import python

KERNEL = """
from raygrip.jit import kernel

@kernel("i8(i8)")
def double(x):
    return 2 * x

print(double(21))
"""


def test_kernels_are_cached_and_a_damaged_cache_is_mended(tmp_path):
    (tmp_path / "job.py").write_text(KERNEL)
    environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def compiles():
        done = python("job.py", cwd=tmp_path, env=environment)
        assert done.stdout.strip() == "42", done.stderr
        return "compiling kernels" in done.stderr

    assert [compiles(), compiles()] == [True, False]
    for pattern in ("*.nbc", "*.nbi"):
        for file in (tmp_path / "cache").rglob(pattern):
            file.write_bytes(file.read_bytes()[:40])
        assert compiles()
    assert not compiles()


def test_kernels_work_where_nothing_can_be_cached(tmp_path):
    (tmp_path / "job.py").write_text(KERNEL)
    blocked = tmp_path / "__pycache__"
    blocked.write_text("a file where each folder would go")
    places = dict.fromkeys(("NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"), str(blocked))
    done = python("job.py", cwd=tmp_path, env={**os.environ, **places})
    assert done.stdout.strip() == "42", done.stderr
    assert os.name == "nt" or "NUMBA_CACHE_DIR" in done.stderr
    assert os.name == "nt" or "Later starts skip" not in done.stderr
