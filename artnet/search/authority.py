"""Link authority: PageRank over the links between the store's pages, from 0 to 1."""

import sqlite3
from array import array

from artnet.store import Store

_DAMPING = 0.85
_ROUNDS = 25
_MOST_LINKS = 10_000_000
"""Beyond this, each page counts with an even sample of its links, so that memory stays level."""


def rank_items(db: sqlite3.Connection, store: Store) -> None:
    """Work out every item's authority."""
    items = dict(db.execute("SELECT url, item FROM items"))
    sql = "SELECT address, item FROM aliases JOIN items ON url = entity"
    nodes = items | dict(db.execute(sql))
    size = max(items.values(), default=0) + 1
    most = max(10, _MOST_LINKS // size)
    sources, targets = array("i"), array("i")
    for page, links in store.pages.link_graph():
        source = nodes.get(page.entity)
        if source is None:  # A listing is no item, but passes on authority all the same.
            source, size = size, size + 1
        linked = list({nodes.get(url, source): None for url, _ in links}.keys() - {source})
        linked = linked[:: 1 + len(linked) // (most + 1)]
        targets.extend(linked)
        sources.extend([source] * len(linked))
    db.execute("UPDATE items SET authority = 0 WHERE authority > 0")
    if targets:
        ranks = _page_rank(sources, targets, size)
        rows = ((ranks[item], item) for item in sorted(items.values()) if ranks[item])
        db.executemany("UPDATE items SET authority = ? WHERE item = ?", rows)


def _page_rank(sources: "array[int]", targets: "array[int]", size: int) -> list[float]:
    import numpy as np
    from scipy.sparse import coo_array

    tails, heads = np.frombuffer(sources, np.intc), np.frombuffer(targets, np.intc)
    shares = (_DAMPING / np.maximum(1, np.bincount(tails, minlength=size))).astype(np.float32)
    flow = coo_array((shares[tails], (heads, tails)), shape=(size, size))
    ranks = np.ones(size, np.float32)
    for _ in range(_ROUNDS):
        ranks = 1 + flow @ ranks
    # Ranks span orders of magnitude, and a page that nothing links to has 1.
    logs = np.log(ranks.astype(float))
    scaled: list[float] = (logs / max(logs.max(), 1.0)).round(3).tolist()
    return scaled
