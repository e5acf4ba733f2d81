"""The files that are served. A request only ever picks one from a table, and never names a path."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


class PageFiles:
    """They are read once, so that an upgrade cannot give a running app a page that it does not know."""

    def __init__(self) -> None:
        page = PACKAGE / "web/page"
        paths = {f"/{p.relative_to(page).as_posix()}": p for p in page.rglob("*") if p.suffix in _TYPES}
        texts = {name: path.read_text(encoding="utf-8") for name, path in sorted(paths.items())}
        self.build = hashlib.sha256("".join(texts.values()).encode()).hexdigest()[:16]
        """A page that was loaded from other files is told to reload."""
        self._files = {name: (_TYPES.get(paths[name].suffix, "text/plain"), texts[name]) for name in texts}
        self._files["/"] = "text/html", self._files.pop("/index.html")[1].replace("{build}", self.build)

    def get(self, target: str) -> tuple[str, str] | None:
        """The media type and the text."""
        return self._files.get(target.partition("?")[0])
