-- Every `document` is JSON: {"format": N, "body": ...}.

CREATE TABLE dashboards (
    id TEXT PRIMARY KEY,
    -- Rises with each change, across dashboards.
    recency INTEGER NOT NULL,
    document TEXT NOT NULL
) STRICT;

-- Each state that a dashboard's files and datasets have been in. The last is the current one.
CREATE TABLE stocks (
    dashboard TEXT NOT NULL REFERENCES dashboards,
    position INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (dashboard, position)
) STRICT;

CREATE TABLE events (
    dashboard TEXT NOT NULL REFERENCES dashboards,
    position INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (dashboard, position)
) STRICT;

-- The dashboard as it was before each change: the undo stack.
CREATE TABLE revisions (
    dashboard TEXT NOT NULL REFERENCES dashboards,
    position INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (dashboard, position)
) STRICT;

-- The dashboard as it was before each undo: the redo stack.
CREATE TABLE undone (
    dashboard TEXT NOT NULL REFERENCES dashboards,
    position INTEGER NOT NULL,
    document TEXT NOT NULL,
    PRIMARY KEY (dashboard, position)
) STRICT;

CREATE TABLE plans (
    -- The SHA-256 of `document`.
    hash TEXT PRIMARY KEY,
    dashboard TEXT NOT NULL REFERENCES dashboards,
    document TEXT NOT NULL
) STRICT;

CREATE TRIGGER plans_are_immutable BEFORE UPDATE ON plans
BEGIN
    SELECT RAISE(ABORT, 'a plan version never changes');
END;

CREATE TABLE settings (
    only INTEGER PRIMARY KEY CHECK (only = 1),
    document TEXT NOT NULL
) STRICT;

CREATE TABLE recipes (
    -- The hash of the plan that it was saved from.
    id TEXT PRIMARY KEY,
    document TEXT NOT NULL
) STRICT;
