export const journal = `
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  INSERT INTO meta VALUES ('origin', lower(hex(randomblob(16))));

  CREATE TABLE events (
    id TEXT PRIMARY KEY,
    origin TEXT NOT NULL,
    sequence INTEGER NOT NULL,
    clock TEXT NOT NULL,
    author TEXT NOT NULL,
    occurred_at INTEGER NOT NULL,
    type TEXT NOT NULL,
    version INTEGER NOT NULL,
    supersedes TEXT,
    body TEXT NOT NULL,
    UNIQUE (origin, sequence)
  ) STRICT;
  CREATE INDEX events_by_clock ON events (clock, origin);

  CREATE TRIGGER events_are_never_changed BEFORE UPDATE ON events
  BEGIN SELECT RAISE(ABORT, 'The journal is append-only'); END;
  CREATE TRIGGER events_are_never_deleted BEFORE DELETE ON events
  BEGIN SELECT RAISE(ABORT, 'The journal is append-only'); END;
`
