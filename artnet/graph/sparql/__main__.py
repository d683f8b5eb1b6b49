"""Update the index of the store whose location is the first line of standard input.

It stops when that input ends, so it never outlives the process that started it.
"""

import os
import signal
import sys
import threading

from artnet.errors import ArtNetError
from artnet.graph.sparql.index import Index
from artnet.store import open_store


def _stop_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    location = sys.stdin.buffer.readline().decode(errors="surrogateescape").removesuffix("\n")
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    try:
        with open_store(location) as store:
            Index(store).current()
    except ArtNetError as error:
        sys.exit(f"Error: {error}")
