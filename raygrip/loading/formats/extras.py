"""The libraries that read some formats for us."""

from __future__ import annotations

import contextlib
import importlib
import sys
from collections.abc import Iterator
from typing import Any

from ..model_file import AGAIN


def require(what: str, extra: str, requirement: str, *modules: str) -> list[Any]:
    """Import the modules of an extra, or say how to install it."""
    try:
        return [importlib.import_module(module) for module in modules]
    except ImportError as error:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise ImportError(
            f"{what} files need raygrip's extra `{extra}`, which is missing ({error}). Install it with:\n"
            f'    {python} -m pip install "{requirement}"',
            name=error.name,
        ) from None


@contextlib.contextmanager
def refusals() -> Iterator[None]:
    """A library meets a damaged file with errors of any kind, and Rust's panics are not even `Exception`s."""
    try:
        yield
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        cause = f"{type(error).__name__}: {str(error).removeprefix(type(error).__name__ + ': '):.200}"
        raise ValueError(f"It is damaged or truncated ({cause}). {AGAIN}") from error
