"""What keeps other websites, and text from crawled pages, from acting through the explorer."""

from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from artnet.explorer.settings import Settings

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
}


class Guards:
    """Refuses what a foreign page asks for, and gives every answer its protective headers."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._names = {name.lower() for name in ("localhost", settings.host, *settings.names)}
        self._any_address = settings.host in ("0.0.0.0", "::")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, guarded)

    def _refusal(self, scope: Scope) -> PlainTextResponse | None:
        headers = Headers(scope=scope)
        if not self._is_ours(headers.get("host", "")):
            advice = "If that name is this machine's, start the server with --allow-host NAME."
            return PlainTextResponse(f"The Host header is not this server's. {advice}\n", 400)
        # A link to here from elsewhere is welcome. A hidden request could only cost time.
        followed = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed:
            return PlainTextResponse("Requests from other websites are refused.\n", 403)
        return None

    def _is_ours(self, header: str) -> bool:
        """A site that points its own name at this machine would else read the whole store."""
        name, colon, port = header.lower().rpartition(":")
        name = (name if colon and port.isdecimal() else header.lower()).strip("[]")
        try:
            return name in self._names or ip_address(name).is_loopback or self._any_address
        except ValueError:
            return False
