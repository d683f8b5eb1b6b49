-- Format 2. A released format never changes: a change is a new format with a migration.
-- Written for SQLite; postgresql.py translates the few words that differ.
-- Times are seconds since 1970. A revision is a time in microseconds that only goes forward.

-- Small JSON values: the format, the store's identity, prefixes, a strategy's model.
CREATE TABLE state (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- Unused since format 1, whose release needs this table to tell a newer store from a foreign file.
CREATE TABLE clock (
    revision BIGINT NOT NULL
);

-- The latest revision that each connection committed. With a row each, writers do not queue.
CREATE TABLE revisions (
    writer BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL
);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,             -- workers that give the same name share the run
    started_at DOUBLE PRECISION NOT NULL,
    ended_at DOUBLE PRECISION,
    budget BIGINT,
    requested BIGINT NOT NULL DEFAULT 0,
    reason TEXT                     -- why it stopped
);

CREATE TABLE workers (
    id BIGINT PRIMARY KEY,
    run BIGINT NOT NULL,
    seen_at DOUBLE PRECISION NOT NULL
);

CREATE TABLE hosts (
    id INTEGER PRIMARY KEY,
    origin TEXT NOT NULL UNIQUE,
    patterns TEXT NOT NULL DEFAULT '',  -- fingerprints of the network file as last applied
    rules TEXT NOT NULL DEFAULT '',
    ready_at DOUBLE PRECISION NOT NULL DEFAULT 0,
    worker BIGINT,                  -- who has the one request that the host allows
    stopped TEXT                    -- why the last run gave up on it
);

-- Every URL that a pattern matched: the seen-set. Those that are queued are the frontier.
CREATE TABLE pages (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    host BIGINT NOT NULL,
    kind TEXT,                      -- NULL once no pattern matches it
    about TEXT,                     -- for a part, its entity
    parent BIGINT,                  -- the page that led here
    depth BIGINT NOT NULL,
    trail TEXT NOT NULL DEFAULT '', -- what the trap detector passed down
    priority DOUBLE PRECISION NOT NULL DEFAULT 0,
    notes TEXT,                     -- a strategy's evidence
    queued SMALLINT NOT NULL DEFAULT 1,
    worker BIGINT,                  -- who has leased it
    charged SMALLINT NOT NULL DEFAULT 0,    -- the lease counts toward a budget
    state TEXT NOT NULL DEFAULT 'new',      -- see State in values.py
    cause TEXT,
    run BIGINT,
    fetched_at DOUBLE PRECISION,    -- when its content was last read or confirmed
    due_at DOUBLE PRECISION,
    etag TEXT,
    last_modified TEXT,
    fingerprint TEXT,               -- of the rules that it was read under
    alias TEXT,                     -- its redirect's target, or its canonical URL
    title TEXT,
    relevance DOUBLE PRECISION,
    filled TEXT,                    -- JSON: for each field, whether it found a value
    revision BIGINT,                -- when what it says last changed
    fills TEXT,                     -- JSON: counts for nested fields and records, and why one missed
    linked_as TEXT,                 -- the URL as the site spelt it, if that differs
    signature TEXT,                 -- of its content, to judge the next change by
    heading TEXT,                   -- a digest of its main heading, to check canonical links by
    wrong_canonical TEXT,           -- the target of a canonical link that was not believed
    crashes BIGINT NOT NULL DEFAULT 0,      -- workers that died holding it, since it was last read
    chain BIGINT,                   -- for a page known only through `next`, the first page
    chain_pass BIGINT,              -- which walk along that chain last reached it
    UNIQUE (url)
);
CREATE INDEX pages_frontier ON pages (host, kind, priority DESC, depth, id)
    WHERE queued = 1 AND worker IS NULL;
CREATE INDEX pages_leased ON pages (worker) WHERE worker IS NOT NULL;
CREATE INDEX pages_due ON pages (host, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX pages_changed ON pages (revision) WHERE revision IS NOT NULL;
CREATE INDEX pages_parts ON pages (parent) WHERE about IS NOT NULL;
CREATE INDEX pages_alias ON pages /* hash */ (alias) WHERE alias IS NOT NULL;
CREATE INDEX pages_wrong_canonical ON pages /* hash */ (wrong_canonical)
    WHERE wrong_canonical IS NOT NULL;
CREATE INDEX pages_chain ON pages (chain) WHERE chain IS NOT NULL;

-- All of a page's links, matched or not: a line each, with a tab between URL and anchor.
CREATE TABLE links (
    page INTEGER PRIMARY KEY,
    targets TEXT NOT NULL
);

CREATE TABLE texts (
    page INTEGER PRIMARY KEY,
    text TEXT NOT NULL
);

-- Terms are in N-Triples syntax. A row holds from `added` until `removed`, so the graph can be
-- read as it was at any revision.
CREATE TABLE triples (
    id INTEGER PRIMARY KEY,
    page BIGINT NOT NULL,
    subject TEXT NOT NULL,
    predicate TEXT NOT NULL,
    object TEXT NOT NULL,
    precedence SMALLINT NOT NULL,   -- this and the last three: see extraction/statements.py
    added BIGINT NOT NULL,
    removed BIGINT,
    method TEXT NOT NULL DEFAULT '',
    root_subject TEXT,
    root_predicate TEXT
);
CREATE INDEX triples_page ON triples (page);
-- By a prefix, because PostgreSQL limits the size of a key.
CREATE INDEX triples_subject ON triples (substr(subject, 1, 300), precedence);

-- Which pages describe which entities. The IRI is encoded, and no alias is rewritten.
CREATE TABLE entities (
    page BIGINT NOT NULL,
    entity TEXT NOT NULL,
    kind TEXT NOT NULL,
    main SMALLINT NOT NULL,         -- 1 if the page is about it, 0 if it is one of its records
    added BIGINT NOT NULL,
    removed BIGINT
);
CREATE INDEX entities_page ON entities (page);
CREATE INDEX entities_entity ON entities (substr(entity, 1, 300));

-- Each of an entity's other addresses and its IRI, both encoded, with chains followed to the end.
CREATE TABLE aliases (
    address TEXT NOT NULL,
    entity TEXT NOT NULL,
    added BIGINT NOT NULL,
    removed BIGINT
);
CREATE INDEX aliases_address ON aliases /* hash */ (address);
CREATE INDEX aliases_entity ON aliases /* hash */ (entity);

CREATE TABLE drops (
    page BIGINT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    count BIGINT NOT NULL
);
CREATE INDEX drops_page ON drops (page);

-- How each field has fared from one reading to the next, which shows a redesign.
CREATE TABLE field_statistics (
    host BIGINT NOT NULL,
    kind TEXT NOT NULL,
    record TEXT NOT NULL,           -- empty for a field of the page's own entity
    field TEXT NOT NULL,
    readings BIGINT NOT NULL,
    fills BIGINT NOT NULL,
    misses BIGINT NOT NULL,         -- readings since it last found a value
    losses BIGINT NOT NULL,         -- those of them whose page had a value before
    PRIMARY KEY (host, kind, record, field)
);

-- Changes that wait for a later visit to confirm them, or for the user to accept them.
CREATE TABLE held_changes (
    page INTEGER PRIMARY KEY,
    reason TEXT NOT NULL,
    signature TEXT NOT NULL,
    since DOUBLE PRECISION NOT NULL,        -- when a change was first held
    seen_since DOUBLE PRECISION NOT NULL,   -- when this one was first seen
    count BIGINT NOT NULL,                  -- visits in a row that saw this one
    proposal TEXT NOT NULL                  -- JSON: the outcome that was not recorded
);

-- A user's word on whether two entities are one. The terms are encoded, and first < second.
CREATE TABLE decisions (
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    same SMALLINT NOT NULL,
    added BIGINT NOT NULL,
    removed BIGINT
);

-- What is never to be fetched again: a URL's SHA-256, or a pattern.
CREATE TABLE forgotten (
    target TEXT PRIMARY KEY,
    is_pattern SMALLINT NOT NULL
);
