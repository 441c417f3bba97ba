-- Whether an admin has let this editor make datasets from their own SELECT.
ALTER TABLE accounts ADD COLUMN allow_sql INTEGER NOT NULL DEFAULT 0;
