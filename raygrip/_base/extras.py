"""Optional libraries, and how to install one that is missing."""

import importlib
import re
import sys
from typing import Any


def missing(what: str, extra: str, requirement: str, error: BaseException) -> str:
    """The command names this very Python, as the first `pip` on the path is often another's."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    packages = (f'"{each}"' if re.search(r"[<>\[]", each) else each for each in requirement.split())
    return (
        f"{what} needs raygrip's extra `{extra}`, which is missing ({error}). Install it with:\n"
        f"    {python} -m pip install {' '.join(packages)}"
    )


def require(what: str, extra: str, requirement: str, *modules: str) -> list[Any]:
    """Import the modules of an extra, or raise an ImportError that says how to install it."""
    try:
        return [importlib.import_module(module) for module in modules]
    except ImportError as error:
        raise ImportError(missing(what, extra, requirement, error), name=error.name) from None
