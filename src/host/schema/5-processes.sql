-- Children that may be running, so that the next start can end those of a Mori that died.
CREATE TABLE processes (
  mark TEXT PRIMARY KEY,
  owner TEXT NOT NULL,
  -- Null in the one row that stands for all of an owner's children.
  leader TEXT
) WITHOUT ROWID;
