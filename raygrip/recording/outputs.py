"""Puts files in place whole, and only over those that may be replaced."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def drafts_of(paths: list[Path], source: Path, overwrite: bool) -> Iterator[list[Path]]:
    """Other names to write to first, so that a full disk leaves no half of a file, and spoils no old one."""
    for path in paths:
        if not path.parent.is_dir():
            raise FileNotFoundError(f"{path} cannot be made, as there is no folder {path.parent}.")
        if path.exists() and path.samefile(source):
            raise ValueError(f"{path} is the recording itself, which is never replaced. Choose another name.")
        if path.exists() and not overwrite:
            raise FileExistsError(f"{path} exists. Choose another name, or ask to overwrite it.")
    drafts = [path.with_name(f".{path.name}.part") for path in paths]
    try:
        yield drafts
        for draft, final in zip(drafts, paths, strict=True):
            _put_in_place(draft, final)
    finally:
        for draft in drafts:
            draft.unlink(missing_ok=True)


def _put_in_place(draft: Path, final: Path) -> None:
    try:
        draft.replace(final)
    except PermissionError:  # as on Windows, while a spreadsheet has it open
        raise PermissionError(
            f"{final} cannot be replaced. Close the program that has it open, or choose another name."
        ) from None
