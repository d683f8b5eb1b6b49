"""A members-only site whose sessions end after so many pages, in any of the usual ways."""

import secrets
from urllib.parse import parse_qs

from support.crawls import film
from support.server import Reply, html, links, redirect

PASSWORD = "s3cret pass&word"
LOGIN = {"url": "/door", "form": {"user": "ann", "password": "${SHOP_PASSWORD}"}}
FORM = """<form action=/search><input name=q></form>
    <form method=post action=/door><input type=hidden name=csrf value={}><input name=user>
    <input type=password name=password><button name=go value=in>Go</button></form>"""
WAYS = {
    "redirect": lambda hit: redirect(f"/door?next={hit.path}", 302),
    "form": lambda hit: html(f"<h1>Members</h1>{FORM.format('')}"),
    "403": lambda hit: Reply("Forbidden", 403),
    "404": lambda hit: Reply("", 404),
    "home": lambda hit: redirect("/", 302),
    "teaser": lambda hit: film("Teaser", "/door"),
}


class Members:
    """A function for `Site.default`. `menu` is what every logged-in page has."""

    def __init__(self, films=12, lifetime=10**6, way="redirect", menu='<a href="/bye">Log out</a>'):
        self.films, self.lifetime, self.stranger, self.menu = films, lifetime, WAYS[way], menu
        self.password = PASSWORD
        self.refusal = html(f"Wrong.{FORM.format('')}")
        self.sessions, self.tokens, self.tries = {}, set(), 0

    def __call__(self, hit):
        cookie = (hit.headers["Cookie"] or "").partition("sid=")[2].partition(";")[0]
        if hit.path == "/robots.txt":
            return Reply("", 404)
        if hit.path.startswith("/door"):
            return self._submit(hit, cookie) if hit.method == "POST" else self._form()
        if hit.path == "/bye":
            self.sessions.clear()
        left = self.sessions.get(cookie, 0)
        if left <= 0 or hit.path == "/film/staff":
            return self.stranger(hit)
        self.sessions[cookie] = left - 1
        if hit.path == "/":
            return html(
                self.menu + links("/film/staff", *(f"/film/{n}" for n in range(self.films)))
            )
        return html(f"{self.menu}<h1>Film {hit.path.rpartition('/')[2]}</h1><!-- {cookie} -->")

    def _form(self):
        self.tokens.add(token := secrets.token_hex(4))
        return Reply(FORM.format(token), headers={"Set-Cookie": f"sid={token}"})

    def _submit(self, hit, cookie):
        self.tries += 1
        sent = {name: value for name, (value,) in parse_qs(hit.body.decode()).items()}
        if sent != {"csrf": cookie, "go": "in", "user": "ann", "password": self.password}:
            return self.refusal
        self.sessions[key := f"k3y{secrets.token_hex(12)}"] = self.lifetime
        return redirect("/", 303, **{"Set-Cookie": f"sid={key}; HttpOnly"})
