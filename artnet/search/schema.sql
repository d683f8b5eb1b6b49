-- The search index. It is derived from the store, and rebuilt whenever this file changes.

-- One row: how far the store has been followed.
CREATE TABLE progress (
    revision INTEGER NOT NULL,      -- of the last page that was taken in
    page INTEGER NOT NULL,
    aliases INTEGER NOT NULL,       -- the revision up to which aliases were copied
    reached INTEGER NOT NULL,       -- the store's revision when the index last caught up
    unranked INTEGER NOT NULL       -- pages taken in since link authority was worked out
);
INSERT INTO progress VALUES (0, 0, 0, 0, 0);

-- What each page says that matters here. Items are put together from these rows, so that an
-- item can be made anew when any one of the pages that speak of it changes.
CREATE TABLE said (
    page INTEGER NOT NULL,
    address TEXT NOT NULL,
    field INTEGER NOT NULL,         -- see items.py
    value TEXT NOT NULL,
    precedence INTEGER NOT NULL,
    taggers INTEGER NOT NULL
);
CREATE INDEX said_page ON said (page);
CREATE INDEX said_address ON said (address);

CREATE TABLE aliases (
    address TEXT PRIMARY KEY,
    entity TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX aliases_entity ON aliases (entity);

CREATE TABLE items (
    item INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    label TEXT NOT NULL,
    plain TEXT NOT NULL,            -- the label's words, as they are indexed
    authority REAL NOT NULL DEFAULT 0
);
CREATE INDEX items_plain ON items (plain);
CREATE INDEX items_authority ON items (authority) WHERE authority > 0;

-- An item's types, and the hosts whose pages speak of it. See facets.py.
CREATE TABLE facets (
    item INTEGER NOT NULL,
    facet INTEGER NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (item, facet, value)
) WITHOUT ROWID;

-- Each value has a line for each title, name or tag.
CREATE TABLE contents (
    item INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    names TEXT NOT NULL,
    tags TEXT NOT NULL,
    text TEXT NOT NULL
);

-- Both are given text that terms.py has prepared. `heads` finds the few items that have a word
-- in a title or a tag without a pass over the many that have it in their text.
CREATE VIRTUAL TABLE words USING fts5 (
    title, names, tags, text,
    content = '', tokenize = "unicode61 remove_diacritics 0 categories 'L* N* M* Co'"
);
CREATE VIRTUAL TABLE heads USING fts5 (
    title, names, tags, prefix = '1 2 3', columnsize = 0,
    content = '', tokenize = "unicode61 remove_diacritics 0 categories 'L* N* M* Co'"
);
