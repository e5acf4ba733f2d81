"""Shares the compiling of kernels among other processes, each of which runs `compiler.serve`."""

from __future__ import annotations

import contextlib
import os
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_PROGRAM = """
import sys
sys.path.append(sys.argv[1])
from raygrip._base.compiler import serve
serve()
"""


class CompileJob(NamedTuple):
    module: str
    later: bool
    """Whether to compile the module's `later` kernels too, at a priority that leaves frames their time."""


class Compilers:
    """The jobs are begun in order. A process stays for the next one, as numba takes seconds to start."""

    def __init__(self, jobs: list[CompileJob]) -> None:
        self._waiting, self._unfinished = deque(jobs), set(jobs)
        self._changed, self._owner = threading.Condition(), os.getpid()
        self._children: list[subprocess.Popen[bytes]] = []
        self._workers = [
            threading.Thread(target=self._work, name="raygrip-kernels", daemon=True)
            for _ in range(min(4, os.cpu_count() or 1))
        ]
        for worker in self._workers:
            worker.start()

    def progress(self, jobs: list[CompileJob]) -> Iterator[int]:
        """How many of these jobs are done, each time that changes, until all are or no process is left."""
        said = -1
        while said < len(jobs):
            is_over = not any(worker.is_alive() for worker in self._workers)
            done = len(jobs) if is_over else sum(job not in self._unfinished for job in jobs)
            if done > said:
                yield (said := done)
            else:
                with self._changed:
                    self._changed.wait(0.1)  # on Windows, a wait without a timeout ignores Ctrl+C

    def wait_for(self, job: CompileJob) -> None:
        for _ in self.progress([job]):
            pass

    def close(self) -> None:
        if os.getpid() != self._owner:  # a fork
            return
        with self._changed:
            self._waiting.clear()
            for child in self._children:
                child.kill()
        for worker in self._workers:
            worker.join()

    def _work(self) -> None:
        with contextlib.suppress(OSError, IndexError), self._start() as child:  # it ended, or no job is left
            assert child.stdin and child.stdout
            try:
                while True:
                    job = self._waiting.popleft()
                    try:
                        child.stdin.write(f"{job.module}{' later' * job.later}\n".encode())
                        if not child.stdout.readline():
                            return
                    finally:
                        with self._changed:
                            self._unfinished.discard(job)
                            self._changed.notify_all()
            finally:
                child.kill()  # which is quicker than Python's own exit

    def _start(self) -> subprocess.Popen[bytes]:
        # -P keeps a user's own numba.py or random.py, in the current folder, out of it.
        command = [sys.executable, "-P", "-c", _PROGRAM, str(Path(__file__).parents[2])]
        pipe = subprocess.PIPE
        with self._changed:
            child = subprocess.Popen(command, bufsize=0, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            self._children.append(child)
        return child
