"""An operator and a robot in two network namespaces, whose cable is cut in mid-motion."""

import contextlib
import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from tests.conftest import go_without
from tests.support import ROOT

ADDRESS = "tcp/192.0.2.1:7447"
CUTS = {
    "both ways": ("ip -n {robot} link set cable down", "ip -n {robot} link set cable up"),
    "commands only": ("ip route add blackhole 192.0.2.1/32", "ip route del blackhole 192.0.2.1/32"),
}


def ip(words):
    subprocess.run(["ip", *words.split()], check=True, capture_output=True, timeout=30)


@pytest.fixture
def spaces():
    """The names of two namespaces that are joined to each other and to nothing else."""
    pytest.importorskip("raygrip.bridges.zenoh", exc_type=ImportError)
    if sys.platform != "linux" or os.geteuid() != 0 or not shutil.which("ip"):
        go_without("network namespaces need root on Linux, and iproute2")
    names = {end: f"raygrip-{end}-{os.getpid()}" for end in ("robot", "operator")}
    with contextlib.ExitStack() as undo:
        try:
            for name in names.values():
                ip(f"netns add {name}")
                undo.callback(ip, f"netns del {name}")
            ip("-n {robot} link add cable type veth peer name cable netns {operator}".format(**names))
        except subprocess.CalledProcessError as error:
            go_without(f"network namespaces cannot be made: {error.stderr.decode().strip()}")
        for number, name in enumerate(names.values(), 1):
            ip(f"-n {name} address add 192.0.2.{number}/24 dev cable")
            ip(f"-n {name} link set cable up")
        yield names


@pytest.mark.parametrize("cut", CUTS)
def test_the_robot_stops_the_clutch_lets_go_and_nothing_steps(spaces, cut):
    def program(end, *arguments):
        return [
            "ip",
            "netns",
            "exec",
            spaces[end],
            sys.executable,
            "-m",
            "tests.bridges.cut_link",
            end,
            *arguments,
        ]

    cutting = [command.format(**spaces) for command in CUTS[cut]]
    pipes = {"cwd": ROOT, "stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(program("robot", ADDRESS), **pipes) as robot:
        done = subprocess.run(program("operator", ADDRESS, *cutting), **pipes, check=True, timeout=240)
        times, live, height = np.array(json.loads(robot.communicate(timeout=60)[0])).T
    notes, live = json.loads(done.stdout), live.astype(bool)

    before = times < notes["pressed"]
    stopped = times[live & before].max() - notes["cut"]
    print(f"The last live command was {stopped:.3f} s after the cut.")
    assert stopped < 0.25
    assert (notes["reasons"], notes["engaged"], notes["sockets"]) == (["disabled"], False, "")
    # The hand rose by 20 cm or more meanwhile. A robot that reads late may miss a few frames of 4 mm.
    rest, again = height[before][-1], height[live & ~before]
    print(f"The first step afterwards was {again[0] - rest:.4f} m.")
    assert 0 <= again[0] - rest < 0.045 and again[-1] > rest + 0.04
