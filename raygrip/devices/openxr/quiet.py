"""Keeps what native libraries print off the console."""

import contextlib
import os
import sys
from collections.abc import Iterator

from .instance import validating


@contextlib.contextmanager
def quiet_stderr() -> Iterator[None]:
    """The loader and runtimes print a dozen lines of their own for each failed connection."""
    try:
        sys.stderr.flush()
        saved = None if validating() else os.dup(2)
    except (OSError, AttributeError):  # there is no console
        saved = None
    if saved is None:
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
