-- The folksonomy's tables. An item is a number that their user gives out.

CREATE TABLE tagged_items (
    item INTEGER PRIMARY KEY,
    lot INTEGER NOT NULL            -- a hash of its IRI, by which samples are drawn; -1 for never
);

CREATE TABLE taggings (
    item INTEGER NOT NULL,
    label TEXT NOT NULL,
    taggers INTEGER NOT NULL,       -- 0 where the site does not say
    PRIMARY KEY (item, label)
) WITHOUT ROWID;

CREATE TABLE spellings (
    label TEXT PRIMARY KEY,
    plain TEXT NOT NULL,            -- without case, accents and joints: what a person may type
    family TEXT NOT NULL,
    concept TEXT NOT NULL,
    items INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX spellings_plain ON spellings (plain);
CREATE INDEX spellings_family ON spellings (family);
CREATE INDEX spellings_concept ON spellings (concept, items DESC, label);

CREATE TABLE tagged (
    item INTEGER NOT NULL,
    concept TEXT NOT NULL,
    lot INTEGER NOT NULL,
    taggers INTEGER NOT NULL,
    PRIMARY KEY (item, concept)
) WITHOUT ROWID;
CREATE INDEX tagged_concept ON tagged (concept, lot, taggers);
CREATE INDEX tagged_taggers ON tagged (concept, taggers DESC, lot) WHERE taggers > 0;

CREATE TABLE concepts (
    concept TEXT PRIMARY KEY,
    items INTEGER NOT NULL
) WITHOUT ROWID;
CREATE INDEX concepts_items ON concepts (items DESC, concept);
