"""A spider's ``log_in`` method, for the logins that a form in the network file cannot do."""

from inspect import iscoroutinefunction, signature

from scrapy import Request
from scrapy.http import Response

from artnet.access.login import Hook
from artnet.access.session import Session
from artnet.scrapy_ext.download_messages import plain_request, scrapy_response
from artnet.web.messages import Send


class LoginSession:
    """What ``log_in`` is given: one host, and the way to send it requests."""

    def __init__(self, session: Session, send: Send) -> None:
        self.base_url = session.host.base_url
        self.headers = session.headers
        """Sent with every later request to this host, and to no other."""
        self._send = send

    async def fetch(self, request: Request) -> Response:
        """Download now, following redirects. The cookies that are set stay in the session."""
        response = scrapy_response(await self._send(plain_request(request)))
        response.request = request
        return response


def hook_of(spider: object) -> Hook | None:
    """Return the hook of a spider that has ``async def log_in(self, session)``."""
    # An earlier subclass may have a callback of this name, which takes a response.
    method = getattr(spider, "log_in", None)
    if not iscoroutinefunction(method) or list(signature(method).parameters) != ["session"]:
        return None
    return lambda session, send: method(LoginSession(session, send))
