"""Time raygrip beside its peers and a release, check that their answers agree, and print tables."""

import argparse
import importlib.util
import json
import os
import platform
import re
from collections.abc import Iterator
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from . import apps, release
from .harness import Row
from .workloads import WORKLOADS

SUITES = ("rays", "frames", "entities", "panels", "headset_input", "recording", "traces", "web", "start")
PEERS = ("rapier3d", "panda3d", "esper", "slimgui")
PACKAGES = ("raygrip", "numpy", "numba", "pyopenxr", *PEERS)
WITHOUT_RELEASE = ("headset_input", "traces", "recording", "web")
"""One reaches past the public API, and the others use what the release lacks."""


def show(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "s":
        value, unit = next(
            ((value * k, u) for k, u in ((1, "s"), (1e3, "ms")) if value * k >= 1), (value * 1e6, "µs")
        )
    return f"{float(f'{value:.3g}'):,g} {unit}".strip()


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_head(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---" * len(cells) + "|")


def ratio(ours: float, theirs: float | None, most: float | None = None) -> str:
    if not theirs:
        return ""
    verdict = "" if most is None else f" ({'at most' if ours / theirs <= most else '**missed**'} {most:g})"
    return f"{float(f'{ours / theirs:.2g}' if ours < theirs else f'{ours / theirs:.3g}'):g}{verdict}"


def run_apps(old: Path, names: list[str], growth: bool) -> Iterator[dict[str, object]]:
    found = []
    print_head("App", "Median frame", "Worst frame", "The release's median", "Its worst")
    for each in apps.timings(old, names, growth):
        print_row(
            each.title, *(show(seconds, "s") for seconds in (*each.ours, *(each.release or (None, None))))
        )
        found.append(each)
        yield asdict(each)
    print_head("Target", "raygrip", "Against", "Ratio")
    for row in apps.targets(found):
        against = f"{row.against}: {show(row.theirs, row.unit)}"
        print_row(row.work, show(row.ours, row.unit), against, ratio(row.ours, row.theirs, row.target))
        yield asdict(row)


def run_suites(old: Path, suites: list[str], growth: bool) -> Iterator[dict[str, object]]:
    def rows(suite: str, scale: int, *trees: Path) -> list[dict[str, Row]]:
        calls = [(tree, "harness.rows_of", (suite, scale, len(trees) > 1)) for tree in trees]
        if suite == "start":  # which is timed by the clock, and needs both cores
            found = [release.call(tree, function, suite, scale) for tree, function, _ in calls]
        else:
            found = release.call_in_turns(calls)
        return [{row["work"]: Row(**row) for row in side} for side in found]

    print_head("Work", "raygrip", "Against", "Ratio", "Over the release", "At 10x the size")
    for suite in suites:
        ours, *others = rows(suite, 1, release.ROOT, *([] if suite in WITHOUT_RELEASE else [old]))
        before = others[0] if others else {}
        larger = rows(suite, 10, release.ROOT)[0] if growth else {}
        for work, row in ours.items():
            was, grown = before.get(work), larger.get(work)
            # Each side's peer was timed in turns with it, which cancels a change in the machine's speed.
            then = was and was.ours * (
                row.theirs / was.theirs if row.is_peer and row.theirs and was.theirs else 1
            )
            print_row(
                *(
                    work,
                    show(row.ours, row.unit),
                    row.against and f"{row.against}: {show(row.theirs, row.unit)}",
                ),
                ratio(row.ours, row.theirs, row.target),
                ratio(row.ours, then, row.of_release),
                ratio(grown.ours, row.ours) if grown else "",
            )
            yield {**asdict(row), "release": then, "at_10x": grown and grown.ours}


def machine() -> dict[str, object]:
    cpus = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", cpus.read_text(encoding="utf-8")) if cpus.exists() else None
    installed = {each.name.lower(): each.version for each in metadata.distributions()}
    return {
        "processor": named[1] if named else platform.processor(),
        "cores": os.cpu_count(),
        "system": platform.system(),
        "python": platform.python_version(),
        **{name: installed.get(name) for name in PACKAGES},
    }


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"apps, a workload, or {', '.join(SUITES)}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the figures there too")
    parser.add_argument("--no-growth", action="store_true", help="leave out the runs at ten times the size")
    parser.add_argument("--release", default=release.FIRST_RELEASE, metavar="COMMIT", help="to compare with")
    options = parser.parse_args()
    parts, known = options.parts or ["apps", *SUITES], ["apps", *SUITES, *WORKLOADS]
    if unknown := set(parts) - set(known):
        parser.error(f"there is no part {unknown.pop()!r}. Choose from {', '.join(known)}.")
    if missing := [name for name in (*PEERS, "mujoco") if importlib.util.find_spec(name) is None]:
        parser.error(f"{missing[0]} is missing. Install the peers: pip install -e '.[benchmarks]'")

    old, growth, results = release.install(options.release), not options.no_growth, []
    for tree in (release.ROOT, old):
        release.call(tree, "apps.prepare")
    if names := [name for name in WORKLOADS if name in parts or "apps" in parts]:
        results += run_apps(old, names, growth)
    if suites := [suite for suite in SUITES if suite in parts]:
        results += run_suites(old, suites, growth)
    print("\n" + ", ".join(f"{name} {value}" for name, value in machine().items()))
    if options.json:
        options.json.write_text(json.dumps({"machine": machine(), "rows": results}, indent=1), "utf-8")


if __name__ == "__main__":
    main()
