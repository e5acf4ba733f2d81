"""The errors of the libraries that read some formats for us."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from ..model_file import AGAIN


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
