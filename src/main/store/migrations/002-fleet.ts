export const fleet = `
  -- Projections of the journal.
  CREATE TABLE clusters (id TEXT PRIMARY KEY, settings TEXT NOT NULL, event_id TEXT NOT NULL) STRICT;

  CREATE TABLE mutes (
    cluster_id TEXT NOT NULL, node TEXT NOT NULL, key TEXT NOT NULL,
    severity TEXT NOT NULL, reason TEXT NOT NULL, until INTEGER NOT NULL, author TEXT NOT NULL, parts TEXT NOT NULL,
    PRIMARY KEY (cluster_id, node, key)
  ) STRICT;

  CREATE TABLE clearances (
    cluster_id TEXT NOT NULL, node TEXT NOT NULL, key TEXT NOT NULL, boot_id TEXT NOT NULL, mark REAL NOT NULL,
    PRIMARY KEY (cluster_id, node, key)
  ) STRICT;

  CREATE TABLE state_changes (
    cluster_id TEXT NOT NULL, node TEXT NOT NULL, at INTEGER NOT NULL, state TEXT NOT NULL, summary TEXT
  ) STRICT;
  CREATE INDEX state_changes_by_node ON state_changes (cluster_id, node);

  CREATE TABLE open_observations (
    cluster_id TEXT NOT NULL, node TEXT NOT NULL, boot_id TEXT NOT NULL, check_id TEXT NOT NULL, device TEXT NOT NULL,
    severity TEXT NOT NULL, since INTEGER NOT NULL,
    PRIMARY KEY (cluster_id, node, boot_id, check_id, device)
  ) STRICT;

  CREATE TABLE periods_observed (
    cluster_id TEXT NOT NULL, from_at INTEGER NOT NULL, to_at INTEGER NOT NULL, nodes TEXT NOT NULL
  ) STRICT;
  CREATE INDEX periods_by_time ON periods_observed (cluster_id, to_at);

  -- What monitors remember of each node. These are readings, not events.
  CREATE TABLE gpu_identities (
    cluster_id TEXT NOT NULL, node TEXT NOT NULL, slot TEXT NOT NULL,
    -- Empty where the tool gives none.
    uuid TEXT NOT NULL,
    serial TEXT, pci_bus_id TEXT, gpu_index INTEGER, model TEXT,
    first_seen INTEGER NOT NULL, last_seen INTEGER NOT NULL,
    -- 0 once another card has taken its place.
    belongs INTEGER NOT NULL,
    PRIMARY KEY (cluster_id, node, slot, uuid)
  ) STRICT;

  CREATE TABLE boots (
    cluster_id TEXT NOT NULL, node TEXT NOT NULL, memory TEXT NOT NULL,
    PRIMARY KEY (cluster_id, node)
  ) STRICT;
`
