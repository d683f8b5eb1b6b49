"""Redirects and canonical links, followed to the one IRI of each entity."""

from artnet.store.database import Database


def _chain(db: Database, url: str) -> list[str]:
    """Return the URLs that one leads through, from itself until an end or a repeat."""
    urls = [url]
    while (target := _target(db, urls[-1])) and target not in urls:
        urls.append(target)
    return urls


def refresh(db: Database, url: str, revision: int) -> None:
    """Bring the aliases up to date after the target of one page has changed."""
    affected, seen = [url], {url}
    for address in affected:
        for (source,) in db.rows("SELECT url FROM pages WHERE alias = ?", (address,)):
            if source not in seen:
                seen.add(source)
                affected.append(source)
    for address in affected:
        encoded, entity = f"<{address}>", f"<{_entity(db, address)}>"
        current = "address = ? AND removed IS NULL"
        if (
            db.value(f"SELECT entity FROM aliases WHERE {current}", (encoded,)) or encoded
        ) != entity:
            db.rows(f"UPDATE aliases SET removed = ? WHERE {current}", (revision, encoded))
            if entity != encoded:
                db.rows("INSERT INTO aliases VALUES (?, ?, ?, NULL)", (encoded, entity, revision))


def _entity(db: Database, url: str) -> str:
    urls = _chain(db, url)
    again = _target(db, urls[-1])
    if again is None:
        return urls[-1]
    # In a circle, prefer an address that serves a page, whichever was fetched first.
    sql = "SELECT state <> 'done', url FROM pages WHERE url IN ({})"
    return str(min(db.among(sql, urls[urls.index(again) :]))[1])


def _target(db: Database, url: str) -> str | None:
    target: str | None = db.value("SELECT alias FROM pages WHERE url = ?", (url,))
    return target
