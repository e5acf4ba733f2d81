"""Time raygrip beside its peers, check that their answers agree, and print a table and JSON."""

import argparse
import gc
import importlib
import json
import os
import platform
import re
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from .harness import Row

SUITES = ("rays", "frames", "entities", "panels", "drawing", "headset_input", "start")
PACKAGES = ("raygrip", "numpy", "numba", "rapier3d", "panda3d", "esper", "pyopenxr")


def show(value: float | None, unit: str) -> str:
    if value is None:
        return ""
    if unit == "s":
        value, unit = next(
            ((value * k, u) for k, u in ((1, "s"), (1e3, "ms")) if value * k >= 1), (value * 1e6, "µs")
        )
    return f"{float(f'{value:.3g}'):,g} {unit}".strip()


def line(row: Row, larger: Row | None) -> str:
    target = "" if row.target is None else f"{row.target:g}{'' if row.met else ', **missed**'}"
    growth = f"{larger.ours / row.ours:.1f}" if larger and row.ours else ""
    against = f"{row.against}: {show(row.theirs, row.unit)}" if row.against else ""
    cells = (
        row.work,
        show(row.ours, row.unit),
        against,
        f"{row.ratio:.2g}" if row.ratio else "",
        target,
        growth,
    )
    return f"| {' | '.join(cells)} |"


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
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"some of: {', '.join(SUITES)}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write the JSON there, and do not print it")
    parser.add_argument("--no-growth", action="store_true", help="leave out the runs at ten times the size")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()!r}. Choose from {', '.join(SUITES)}.")
    try:
        suites = [importlib.import_module(f".{name}", __package__) for name in options.suites or SUITES]
    except ModuleNotFoundError as error:
        parser.error(f"{error.name} is missing. Install the peers: pip install -e '.[benchmarks]'")

    results = []
    print("| Work | raygrip | Against | Ratio | At most | At 10x the size |\n|---|---|---|---|---|---|")
    for suite in suites:
        rows = list(suite.rows(1))
        gc.collect()
        larger = {} if options.no_growth else {row.work: row for row in suite.rows(10)}
        gc.collect()
        for row in rows:
            print(line(row, grown := larger.get(row.work)), flush=True)
            results.append(
                {**asdict(row), "ratio": row.ratio, "met": row.met, "at_10x": grown and grown.ours}
            )
    report = json.dumps({"machine": machine(), "rows": results}, indent=None if options.json is None else 1)
    options.json.write_text(report, encoding="utf-8") if options.json else print(f"\n{report}")


if __name__ == "__main__":
    main()
