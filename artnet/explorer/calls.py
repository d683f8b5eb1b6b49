"""One request, as a view sees it."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from starlette.datastructures import Headers, QueryParams
from starlette.responses import HTMLResponse

from artnet.explorer.rendering import address, render
from artnet.explorer.resources import Resources

HTML = "text/html"
_WEIGHT = re.compile(r";\s*q\s*=\s*([01](?:\.\d*)?)")


@dataclass(frozen=True)
class Call:
    resources: Resources
    path: str
    headers: Headers
    parameters: QueryParams
    """Those of the address and of a posted form."""
    body: bytes
    abandoned: threading.Event = field(default_factory=threading.Event)
    """Set once the client has gone."""

    @property
    def content_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    @property
    def number(self) -> int:
        """Which page of a long list is wanted, from one."""
        text = self.text("page")
        return max(int(text), 1) if re.fullmatch(r"[0-9]{1,7}", text) else 1

    def text(self, name: str) -> str:
        return self.parameters.get(name, "")

    def again(self, **changes: object) -> str:
        """Return this request's address with some parameters changed. None removes one."""
        given = {name: self.parameters.getlist(name) for name in self.parameters}
        return address(self.path, **{**given, **changes})

    def preferred(self, offered: Sequence[str]) -> str | None:
        """Return the media type that the Accept header likes best; of equals, its first."""
        ranges = [
            (part.partition(";")[0].strip(), float(found[1]) if found else 1.0)
            for part in (self.headers.get("accept") or "*/*").lower().split(",")
            for found in [_WEIGHT.search(part)]
        ]
        weights = dict(ranges)

        def liking(media_type: str) -> tuple[float, int, int]:
            for vagueness, name in enumerate((media_type, f"{media_type.split('/')[0]}/*", "*/*")):
                if name in weights:
                    return weights[name], -vagueness, -list(weights).index(name)
            return 0.0, 0, 0

        best = max(offered, key=liking)
        return best if liking(best)[0] else None

    def page(self, template: str, status: int = 200, /, **values: object) -> HTMLResponse:
        return HTMLResponse(render(template, call=self, **values), status, {"Vary": "Accept"})
