"""The programs of test_zenoh_cut.py: `robot ADDRESS`, and `operator ADDRESS CUT MEND`. Each prints JSON."""

import json
import select
import subprocess
import sys
import time

from raygrip.bridges.zenoh import Receiver, RobotLink

SPEED = 0.2


def robot(address):
    """It goes wherever a live command says at once, so that any step would show. It ends with its input."""
    real_time = time.time_ns
    time.time_ns = lambda: real_time() - 86_400 * 10**9  # its calendar is a day behind the operator's
    position, rows = (0.4, 0.1, 0.3), []
    with Receiver(listen=address) as receiver:
        while not select.select([sys.stdin], [], [], 0.01)[0]:
            now, command = time.monotonic(), receiver.command
            if live := command.live:
                position = command.position
            rows.append((now, live, position[2]))
            receiver.send_state(["lift"], [position[2]], (position, (0, 0, 0, 1)))
    return rows


def operator(address, cut, mend):
    import raygrip as rg
    from raygrip.testing import Driver

    app, notes, reasons = rg.App(), {}, []
    link = RobotLink(app, connect=address)
    app.spawn(clutch := rg.Clutch(enabled=lambda: link.alive, start_from=link.where))
    app.add_systems(rg.Update, lambda: link.send(clutch.command))
    app.observe(lambda on: reasons.append(on.event.reason), rg.ClutchReleased)

    def until(condition, moving=True):
        deadline = time.monotonic() + 40
        while not condition():
            assert time.monotonic() < deadline
            user.right.position += (0, SPEED / 50 * moving, 0)
            user.step()
            time.sleep(1 / 50)

    def go_on(frames, moving=True):
        until(iter([False] * frames + [True]).__next__, moving)

    def steer():
        """Until the robot has risen by 4 cm. It tries again if a busy machine makes a lapse."""
        while True:
            user.right.squeeze = 0
            go_on(2)
            until(lambda: link.alive and link.where())
            user.right.squeeze, start = 1, link.joints.positions[0]
            go_on(1)
            until(lambda start=start: not clutch.engaged or link.joints.positions[0] > start + 0.04)
            if clutch.engaged:
                return

    with Driver(app, rate_hz=50) as user:
        steer()
        notes["sockets"] = subprocess.check_output(["ss", "-Hlntu"], text=True)
        reasons.clear()
        subprocess.run(cut.split(), check=True)
        notes["cut"] = time.monotonic()
        until(lambda: not clutch.engaged)
        go_on(40)
        subprocess.run(mend.split(), check=True)
        until(lambda: link.alive)
        go_on(15)
        notes.update(reasons=list(reasons), engaged=clutch.engaged, pressed=time.monotonic())
        steer()
    return notes


if __name__ == "__main__":
    print(json.dumps({"robot": robot, "operator": operator}[sys.argv[1]](*sys.argv[2:])))
