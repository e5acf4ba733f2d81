"""The `drive` fixture and traces. pytest loads this for every project, so it imports little at first."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Generator, Iterator
from types import TracebackType
from typing import TYPE_CHECKING, Any

import pytest

from raygrip._base import supervision

if TYPE_CHECKING:
    from raygrip.app import App
    from raygrip.testing import Driver
    from raygrip.testing.traces.page import ReportedError
    from raygrip.testing.traces.trace import Attempt, FailureTrace

MODES = ("auto", "end", "live", "rerun", "off")
HINT = "For a picture and a tree at each action, run: pytest --last-failed --raygrip-trace=live"
MOST_RERUNS = 10
"""In each process. When everything fails, pictures of it all are not worth the wait."""


@pytest.fixture
def drive() -> Iterator[Callable[..., Driver]]:
    """`user = drive(build())` starts a `raygrip.testing.Driver`, and closes it after the test."""
    from raygrip.testing import Driver

    with contextlib.ExitStack() as drivers:

        def start(app: App, **options: Any) -> Driver:
            return drivers.enter_context(Driver(app, **options))

        yield start


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("raygrip").addoption
    add(
        "--raygrip-trace",
        choices=MODES,
        default="auto",
        help="how a failed test's trace gets its pictures: in a rerun of that test, live as every test runs, "
        "or only at the end. auto is rerun, unless the test may steer a robot. off leaves no traces",
    )
    add("--raygrip-trace-dir", metavar="DIR", help="where traces go, instead of raygrip-traces")
    add(
        "--raygrip-headed",
        action="store_true",
        help="show each Driver's view in a window, at a watchable pace",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "raygrip_trace(mode): as --raygrip-trace, for this test")
    config.pluginmanager.register(Tracer(config))


class Tracer:
    def __init__(self, config: pytest.Config) -> None:
        self._config, chosen = config, config.getoption("raygrip_trace_dir")
        self._folder = config.invocation_params.dir / chosen if chosen else config.rootpath / "raygrip-traces"
        self._trace: FailureTrace | None = None
        self._second: list[Attempt] | None = None
        self._reruns = 0

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_protocol(
        self, item: pytest.Item, nextitem: pytest.Item | None
    ) -> Generator[None, object, object]:
        mode, headed = self._mode_of(item), self._config.getoption("raygrip_headed")
        outer = supervision.current
        pictured = (lambda driver, call: True) if mode == "live" else None
        supervision.current = supervision.Supervision(item.name, headed, mode != "off", pictured)
        self._trace = None
        try:
            result = yield
            if self._trace is not None and mode in ("auto", "rerun"):
                with contextlib.suppress(OSError):  # the first page stays
                    self._add_pictures(self._trace, item, nextitem)
            return result
        finally:
            supervision.current, self._trace, self._second = outer, None, None

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        if (mode := self._mode_of(item)) not in MODES:
            pytest.fail(f"raygrip_trace takes one of {MODES}, not {mode!r}.", pytrace=False)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        under = supervision.current
        if under is None or not under.journals:
            return (yield)
        from raygrip.testing.traces import trace

        for info in (call.excinfo, *(getattr(item, "_excinfo", None) or ())):  # a unittest's wait in there
            if info and not self._config.getoption("fulltrace"):
                _hide_our_frames(info)
        report = yield
        if not under.traced or call.when == "teardown" or (call.when == "setup" and not report.failed):
            return report
        failure, page = _failure_of(item, call, report), trace.path_for(self._folder, item.nodeid)
        if self._second is not None:
            self._second.append(trace.Attempt.ending(under, failure))
        elif failure:
            made = trace.FailureTrace(
                page, item.nodeid, trace.Attempt.ending(under, failure).journals, failure
            )
            try:
                made.begin(HINT if self._mode_of(item) == "end" else "")
                self._trace, said = made, page.as_uri()
            except Exception as error:
                said = f"The trace of {item.nodeid} could not be written: {error}"
            vars(report)["raygrip_trace"] = said  # which xdist passes on
        else:
            with contextlib.suppress(OSError):
                trace.remove(page)
        return report

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        reports = (*terminalreporter.getreports("failed"), *terminalreporter.getreports("error"))
        if lines := [report.raygrip_trace for report in reports if hasattr(report, "raygrip_trace")]:
            terminalreporter.section("raygrip traces")
            terminalreporter.write_line("\n".join(lines))
            if self._config.getoption("raygrip_trace") == "end":
                terminalreporter.write_line(HINT)

    def _mode_of(self, item: pytest.Item) -> object:
        if marker := item.get_closest_marker("raygrip_trace"):
            return next(iter((*marker.args, *marker.kwargs.values())), None)
        return self._config.getoption("raygrip_trace")

    def _add_pictures(self, trace: FailureTrace, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        from _pytest.runner import runtestprotocol  # pytest has no public way to run a test unreported

        from raygrip.testing.traces.trace import Attempt

        reasons = {
            "it may steer a robot": trace.may_steer and self._mode_of(item) == "auto",
            "its Driver outlives the test": trace.shares_a_driver,
            f"{MOST_RERUNS} tests were before it": self._reruns >= MOST_RERUNS,
            "the debugger would open again": self._config.getoption("usepdb"),
            "its subtests would be reported twice": "subtests" in getattr(item, "fixturenames", ()),
        }
        if reason := next((reason for reason, holds in reasons.items() if holds), None):
            trace.write(
                f"The test was not run again for pictures, as {reason}. Run it with --raygrip-trace=live."
            )
            return
        self._reruns, self._second = self._reruns + 1, []
        supervision.current = second = supervision.Supervision(item.name, False, True, trace.wants_picture)
        runtestprotocol(item, log=False, nextitem=nextitem)
        trace.take_pictures_from(self._second[0] if self._second else Attempt(list(second.journals), None))


def _hide_our_frames(info: pytest.ExceptionInfo[BaseException]) -> None:
    """Those that lead to the user's code, or to a `DriverError`. Any other error of ours keeps its own."""
    from raygrip.testing import DriverError
    from raygrip.testing.traces.journal import PACKAGE

    kept, hiding = None, isinstance(info.value, DriverError)
    for entry in reversed(_links_of(info.tb)):
        file = entry.tb_frame.f_code.co_filename
        ours = file.startswith(PACKAGE) or file == contextlib.__file__
        if not (ours and hiding):  # a new chain, as pytest would follow the old one past any filter
            kept = TracebackType(kept, entry.tb_frame, entry.tb_lasti, entry.tb_lineno)
        hiding |= not ours
    if kept:
        info.traceback = type(info.traceback)(kept)


def _links_of(link: TracebackType | None) -> list[TracebackType]:
    links = []
    while link:
        links.append(link)
        link = link.tb_next
    return links


def _failure_of(
    item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport
) -> ReportedError | None:
    from raygrip.testing.traces.page import ReportedError

    if not (report.failed and call.excinfo):
        return None
    entries = call.excinfo.traceback
    entry = next((entry for entry in reversed(entries) if entry.path == item.path), entries[-1])
    headline = call.excinfo.exconly(tryshort=True).removeprefix("raygrip.testing.targets.")
    return ReportedError(headline, report.longreprtext, str(entry.path), entry.lineno + 1)
