-- `revisions` only grows from here on. What `undone` held is moved into it, and that table is then dropped.

-- Files that this database is about to write, or has given up. No other file is ever swept away.
CREATE TABLE claims (
    -- The start of a path within the data folder.
    prefix TEXT PRIMARY KEY
) STRICT;
