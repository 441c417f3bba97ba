ALTER TABLE accounts ADD COLUMN email TEXT COLLATE NOCASE;
-- A JSON list of names.
ALTER TABLE accounts ADD COLUMN teams TEXT NOT NULL DEFAULT '[]';
-- The issuer and the subject, if single sign-on made the account. Its password is then empty, which none matches.
ALTER TABLE accounts ADD COLUMN subject TEXT;
CREATE UNIQUE INDEX accounts_by_subject ON accounts (subject);

-- A dashboard with no row here is open to everyone.
CREATE TABLE access (
    dashboard TEXT PRIMARY KEY REFERENCES dashboards ON DELETE CASCADE,
    owner TEXT COLLATE NOCASE REFERENCES accounts ON DELETE SET NULL,
    -- Its scope.
    document TEXT NOT NULL
) STRICT;

CREATE TABLE grants (
    dashboard TEXT NOT NULL REFERENCES dashboards ON DELETE CASCADE,
    -- For a person's, so that a later account of the same name does not inherit it.
    account TEXT COLLATE NOCASE REFERENCES accounts ON DELETE CASCADE,
    document TEXT NOT NULL
) STRICT;

ALTER TABLE links RENAME TO single_links;
CREATE TABLE links (
    link TEXT PRIMARY KEY,
    -- A link outlasts its dashboard, and opens nothing, so that a restore can tell it from one that was revoked.
    dashboard TEXT REFERENCES dashboards ON DELETE SET NULL,
    -- Its terms, if it has any.
    document TEXT
) STRICT;
INSERT INTO links SELECT link, dashboard, NULL FROM single_links;
DROP TABLE single_links;

CREATE TABLE server_settings (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    document TEXT NOT NULL
) STRICT;

-- The outbox, and the log of what has left it.
CREATE TABLE sendings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    dashboard TEXT NOT NULL REFERENCES dashboards ON DELETE CASCADE,
    routine TEXT NOT NULL,
    -- For a scheduled one, its time and its recipient, so that no clock can bring it about twice.
    occasion TEXT,
    -- When it is next tried, in milliseconds since 1970. One that has ended has none.
    next_at INTEGER,
    document TEXT NOT NULL,
    UNIQUE (dashboard, routine, occasion)
) STRICT;
CREATE INDEX sendings_in_hand ON sendings (dashboard) WHERE next_at IS NOT NULL;

-- An address that was an account's is no outsider's, who would be sent all the rows.
CREATE TABLE former_addresses (
    address TEXT PRIMARY KEY COLLATE NOCASE,
    -- In milliseconds since 1970.
    until INTEGER NOT NULL
) STRICT;

CREATE TRIGGER account_removed AFTER DELETE ON accounts
BEGIN
    REPLACE INTO former_addresses VALUES (coalesce(old.email, old.name), CAST(unixepoch('subsec') * 1000 AS INTEGER));
END;

CREATE TRIGGER address_changed AFTER UPDATE OF email ON accounts WHEN old.email IS NOT new.email
BEGIN
    REPLACE INTO former_addresses VALUES (coalesce(old.email, old.name), CAST(unixepoch('subsec') * 1000 AS INTEGER));
END;
