"""The explorer on a port."""

import errno
import socket

import uvicorn

from artnet.errors import ArtNetError
from artnet.explorer.app import create_app
from artnet.explorer.resources import Resources
from artnet.explorer.settings import Settings


class Explorer:
    """It listens once it is made, so that its address is known, and answers while it runs."""

    def __init__(self, settings: Settings, port: int) -> None:
        self._socket = _listen(settings.host, port)
        self._resources = Resources(settings)
        try:
            self._resources.start()
        except BaseException:
            self._socket.close()
            raise
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
        self.url = f"http://{f'[{host}]' if ':' in host else host}:{self._socket.getsockname()[1]}/"
        config = uvicorn.Config(
            create_app(self._resources),
            log_config=None,
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            ws="none",
            timeout_graceful_shutdown=2,
            h11_max_incomplete_event_size=1 << 20,  # SPARQL clients put whole queries in the URL.
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Answer until :meth:`stop` is called, or the process is told to end."""
        self._server.run([self._socket])

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError) as error:
        busy = getattr(error, "errno", None) == errno.EADDRINUSE
        cause = "it is in use. Choose another with --port" if busy else f"{error}"
        raise ArtNetError(f"cannot listen on port {port} of {host}: {cause}.") from error
    # Connections inherit this. Without it, each small answer waits 40 ms behind its own headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
