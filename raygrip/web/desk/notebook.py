"""Shows the page in the output of a notebook's cell."""

import sys

from ..server.access import FRAMED_PATH
from ..server.listener import WebServer


def show_in_notebook(server: WebServer) -> None:
    """It begins by watching, so that it never takes the place of a headset which is reconnecting.

    A browser offers no way past a certificate's warning in a frame, so an exposed server is not shown.
    """
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel") and not server.access.exposed:
        address = server.addresses[0]
        frame = (
            f'<iframe src="{address}{FRAMED_PATH}#watch" title="raygrip" allow="clipboard-write" '
            'style="width: 100%; max-width: 960px; aspect-ratio: 16 / 9; border: 0"></iframe>'
        )
        ipython.display.display({"text/html": frame, "text/plain": address}, raw=True)
