CREATE TABLE accounts (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    role TEXT NOT NULL CHECK (role IN ('viewer', 'editor', 'admin')),
    -- An Argon2id hash, as a PHC string.
    password TEXT NOT NULL
) STRICT;

-- A browser's session has `expires_at`, in seconds since 1970. An API token has a `label`.
CREATE TABLE passes (
    -- The SHA-256 of its secret.
    digest TEXT PRIMARY KEY,
    account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    label TEXT,
    expires_at INTEGER,
    CHECK ((label IS NULL) != (expires_at IS NULL))
) STRICT;

CREATE TABLE links (
    dashboard TEXT PRIMARY KEY REFERENCES dashboards,
    -- Kept as it is, so that an editor can copy it again. It opens nothing that this folder does not.
    link TEXT NOT NULL UNIQUE
) STRICT;
