"""Filling in an HTML form, as a browser would send it."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from urllib.parse import urlencode

from lxml.html import HtmlElement

from artnet.web.messages import HttpRequest, bare
from artnet.web.page import Page
from artnet.web.urls import split_origin

_TYPED = ("", "text", "email", "password", "tel", "number")


class Form:
    """One form of a page."""

    def __init__(self, page: Page, element: HtmlElement) -> None:
        self._page = page
        self._element = element
        own_id = element.get("id")
        self._controls = [
            control
            for control in page.tree.iter("input", "select", "textarea", "button")
            if control.get("name") and control.get("disabled") is None
            if (
                control.get("form") == own_id if control.get("form") else _owner(control) is element
            )
        ]
        self.names = {control.get("name", "") for control in self._controls}
        self.passwords = {c.get("name", "") for c in self._controls if _type(c) == "password"}
        self.blanks = [
            c.get("name", "")
            for c in self._controls
            if c.tag == "input" and _type(c) in _TYPED and not c.get("value")
        ]
        """The boxes that a person would type into."""
        self.action = bare(page.resolve(element.get("action", "").strip() or page.url) or "")

    def submit(self, values: Mapping[str, str], like: HttpRequest) -> HttpRequest:
        """Return the request that sends the form, with its hidden and preset fields kept."""
        pairs = [pair for pair in self._presets(values) if pair[0] not in values]
        encoding = "utf-8" if self._element.get("accept-charset") else self._page.encoding
        query = urlencode(
            [*pairs, *values.items()],
            encoding="utf-8" if encoding.startswith("utf") else encoding,
            errors="xmlcharrefreplace",
        )
        headers = {**like.headers, "referer": self._page.url}
        if self._element.get("method", "get").lower() != "post":
            return replace(like, url=f"{self.action.partition('?')[0]}?{query}", headers=headers)
        headers["origin"] = split_origin(self._page.url)[0]
        headers["content-type"] = "application/x-www-form-urlencoded"
        return replace(like, url=self.action, method="POST", headers=headers, body=query.encode())

    def _presets(self, values: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        buttons = [control for control in self._controls if _type(control) in ("submit", "image")]
        pressed = None if any(b.get("name") in values for b in buttons) else self._default_button()
        for control in self._controls:
            name, kind = control.get("name", ""), _type(control)
            if control.tag == "select":
                options = list(control.iter("option"))
                for option in [o for o in options if o.get("selected") is not None] or options[:1]:
                    yield name, option.get("value", option.text_content().strip())
            elif control.tag == "textarea":
                yield name, control.text_content()
            elif kind in ("checkbox", "radio"):
                if control.get("checked") is not None:
                    yield name, control.get("value", "on")
            elif kind == "image" and control is pressed:
                yield from ((f"{name}.x", "1"), (f"{name}.y", "1"))
            elif control is pressed or kind not in ("submit", "image", "button", "reset", "file"):
                yield name, control.get("value", "")

    def _default_button(self) -> HtmlElement | None:
        """Return the button that Enter presses: the form's first, even if that has no name."""
        buttons = (b for b in self._page.tree.iter("input", "button") if _owner(b) is self._element)
        return next((b for b in buttons if _type(b) in ("submit", "image")), None)


def find_form(page: Page, names: set[str]) -> Form | None:
    """Return the form that has most of the named fields, and fewest others to type into."""
    forms = [Form(page, element) for element in page.tree.iter("form")]
    return max(
        (form for form in forms if form.passwords or form.names >= names),
        key=lambda form: (len(form.names & names), -len(set(form.blanks) - names)),
        default=None,
    )


def _type(control: HtmlElement) -> str:
    return control.get("type", "submit" if control.tag == "button" else "").lower()


def _owner(control: HtmlElement) -> HtmlElement | None:
    """A form that opens between a table's rows is parsed as empty, but owns what follows it."""
    if (form := next(control.iterancestors("form"), None)) is not None:
        return form
    before: list[HtmlElement] = control.xpath("preceding::form[1][not(*)]")
    return before[0] if before else None
