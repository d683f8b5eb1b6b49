-- From format 1 to format 2. It runs in one transaction, and rewrites no page or triple.

CREATE TABLE revisions (
    writer BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL
);
INSERT INTO revisions SELECT 0, revision FROM clock;

ALTER TABLE pages ADD COLUMN fills TEXT;
ALTER TABLE pages ADD COLUMN linked_as TEXT;
ALTER TABLE pages ADD COLUMN signature TEXT;
ALTER TABLE pages ADD COLUMN heading TEXT;
ALTER TABLE pages ADD COLUMN wrong_canonical TEXT;
ALTER TABLE pages ADD COLUMN crashes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE pages ADD COLUMN chain BIGINT;
ALTER TABLE pages ADD COLUMN chain_pass BIGINT;
CREATE INDEX pages_wrong_canonical ON pages /* hash */ (wrong_canonical)
    WHERE wrong_canonical IS NOT NULL;
CREATE INDEX pages_chain ON pages (chain) WHERE chain IS NOT NULL;

ALTER TABLE triples RENAME COLUMN standing TO precedence;
ALTER TABLE triples ADD COLUMN method TEXT NOT NULL DEFAULT '';
ALTER TABLE triples ADD COLUMN root_subject TEXT;
ALTER TABLE triples ADD COLUMN root_predicate TEXT;
CREATE INDEX triples_subject ON triples (substr(subject, 1, 300), precedence);

CREATE TABLE entities (
    page BIGINT NOT NULL,
    entity TEXT NOT NULL,
    kind TEXT NOT NULL,
    main SMALLINT NOT NULL,
    added BIGINT NOT NULL,
    removed BIGINT
);
-- A page's entity was the subject of its own statements. A part has the kind of its entity's page.
INSERT INTO entities
SELECT own.page, own.subject, COALESCE(whole.kind, p.kind, ''), 1, own.added, own.removed
FROM (
    SELECT page, subject, MIN(added) AS added,
        CASE WHEN COUNT(removed) = COUNT(*) THEN MAX(removed) END AS removed
    FROM triples WHERE precedence = 2 GROUP BY page, subject
) own
JOIN pages p ON p.id = own.page
LEFT JOIN pages whole ON p.about IS NOT NULL AND whole.id = p.parent
WHERE COALESCE(p.kind, '') <> 'source';
CREATE INDEX entities_page ON entities (page);
CREATE INDEX entities_entity ON entities (substr(entity, 1, 300));

CREATE TABLE field_statistics (
    host BIGINT NOT NULL,
    kind TEXT NOT NULL,
    record TEXT NOT NULL,
    field TEXT NOT NULL,
    readings BIGINT NOT NULL,
    fills BIGINT NOT NULL,
    misses BIGINT NOT NULL,
    losses BIGINT NOT NULL,
    PRIMARY KEY (host, kind, record, field)
);
INSERT INTO field_statistics
SELECT host, kind, '', field, readings, fills, misses, losses FROM streaks;
DROP TABLE streaks;

CREATE TABLE held_changes (
    page INTEGER PRIMARY KEY,
    reason TEXT NOT NULL,
    signature TEXT NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    seen_since DOUBLE PRECISION NOT NULL,
    count BIGINT NOT NULL,
    proposal TEXT NOT NULL
);

CREATE TABLE decisions (
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    same SMALLINT NOT NULL,
    added BIGINT NOT NULL,
    removed BIGINT
);

CREATE TABLE forgotten (
    target TEXT PRIMARY KEY,
    is_pattern SMALLINT NOT NULL
);
