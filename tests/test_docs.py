import inspect
import re
import tomllib

import pytest

from raygrip import ui
from tests.support import ROOT, blocks, python
from tools.public_api import exports, members

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, monkeypatch, tmp_path, drive):
    monkeypatch.setenv("RAYGRIP_MODE", "headless")
    monkeypatch.chdir(tmp_path)
    namespace = {"__name__": __name__}
    for number, block in enumerate(blocks(page), 1):
        exec(compile(block, f"{page.name}, example {number}", "exec"), namespace)
    for name, test in list(namespace.items()):
        if name.startswith("test_"):
            test(drive)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_reference_has_every_public_name_and_no_private_one(tmp_path):
    pytest.importorskip("mkdocstrings")
    done = python("-m", "mkdocs", "build", "--strict", "--site-dir", str(tmp_path), cwd=ROOT)
    assert done.returncode == 0, done.stderr
    pages = "".join(page.read_text("utf-8") for page in tmp_path.glob("reference/*/index.html"))
    paths = re.findall(r'id="raygrip\.(?:bridges\.)?([\w.]+)"', pages)
    listed = {tuple(path.split(".")[1:]) for path in paths}
    listed |= {tuple(path.split(".")) for path in re.findall(r'id="raygrip\.([A-Z][\w.]+)"', pages)}
    missing = []
    for path, value in exports():
        if (path.rpartition(".")[2],) not in listed:
            missing.append(path)
        for name in members(value) if inspect.isclass(value) else ():
            if name[0] != "_" and not any((base.__name__, name) in listed for base in value.__mro__):
                missing.append(f"{path}.{name}")
    assert missing == []
    assert re.findall(r"\b_[a-z]\w+", re.sub(r"<[^>]+>", "", pages)) == []


def test_each_widget_has_a_row_with_a_picture():
    rows = [line for line in (ROOT / "docs" / "widgets.md").read_text("utf-8").splitlines() if "![" in line]
    named = set(re.findall(r"`(\w+)", " ".join(rows)))
    kinds = {
        name
        for name in ui.__all__
        if isinstance(kind := getattr(ui, name), type) and issubclass(kind, ui.Widget)
    }
    assert kinds - named == {"Container", "Control", "Panel", "Tab", "ValueControl", "Widget"}


def test_the_readme_names_every_extra_and_the_manual_every_page():
    extras = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["optional-dependencies"]
    readme, index = ((ROOT / name).read_text("utf-8") for name in ("README.md", "docs/index.md"))
    assert {name for name in extras if f"`{name}`" not in readme} == {"dev", "benchmarks"}
    assert [page.name for page in (ROOT / "docs").glob("*.md") if f"({page.name})" not in index] == [
        "index.md"
    ]
