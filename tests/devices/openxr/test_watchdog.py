"""A runtime that hangs on the app's own thread, in a call that no signal breaks off."""

import sys

import pytest

from tests.support import python

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it hangs in a mutex of glibc")

PROGRAM = """
import ctypes, os, signal, threading, xr
from raygrip.devices.openxr import api, watchdog

def find(instance, name, address):
    lock = ctypes.cast(ctypes.CDLL(None).pthread_mutex_lock, ctypes.c_void_p)
    ctypes.c_void_p.from_buffer(address._obj).value = lock.value
    return 0

def hang():
    mutex = ctypes.cast(ctypes.create_string_buffer(64), xr.Session)
    for _ in range(2):
        api.Api().xrDestroySession(mutex)

xr.raw_functions.xrGetInstanceProcAddr, watchdog.HANG_SECONDS = find, 0.1
signal.signal(signal.SIGINT, signal.default_int_handler)
dog = watchdog.Watchdog()
"""

CTRL_C = """
def interrupt():
    while not (call := api.calls_in_progress.get(main)) or api.time.monotonic() < call.since + 0.5:
        api.time.sleep(0.05)
    print("patient until now", flush=True)
    os.kill(os.getpid(), signal.SIGINT)

main = threading.get_ident()
threading.Thread(target=interrupt).start()
hang()
"""

CLOSING = """
try:
    1 / 0
finally:
    with dog.closing():
        hang()
"""


@pytest.mark.parametrize(
    ("ending", "status", "said"),
    [(CTRL_C, 130, "patient until now"), (CLOSING, 1, "ZeroDivisionError")],
    ids=["ctrl-c", "closing"],
)
def test_the_process_ends_and_names_the_call(ending, status, said):
    done = python("-c", PROGRAM + ending)
    assert done.returncode == status
    assert said in done.stdout + done.stderr
    assert "hangs in xrDestroySession" in done.stderr
