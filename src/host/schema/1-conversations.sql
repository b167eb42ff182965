CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  -- A subtask's conversation belongs to the one that started it.
  parent TEXT REFERENCES sessions (id) ON DELETE CASCADE,
  title TEXT NOT NULL DEFAULT '',
  cwd TEXT NOT NULL,
  -- NULL follows the settings.
  model TEXT,
  stage TEXT,
  level TEXT,
  created INTEGER NOT NULL,
  updated INTEGER NOT NULL
);
CREATE INDEX sessions_by_parent ON sessions (parent, updated);

CREATE TABLE entries (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
  turn TEXT NOT NULL,
  kind TEXT NOT NULL,
  data TEXT NOT NULL,
  at INTEGER NOT NULL
);
CREATE INDEX entries_by_session ON entries (session, id);
CREATE INDEX entries_by_kind ON entries (session, kind, id);

-- What the user and the model said, by entry id.
CREATE VIRTUAL TABLE entry_words USING fts5 (
  text,
  content = '', contentless_delete = 1, prefix = '1 2', tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER entries_unindex AFTER DELETE ON entries WHEN old.kind IN ('user', 'assistant') BEGIN
  DELETE FROM entry_words WHERE rowid = old.id;
END;

-- A conversation has one turn at a time, across all processes that share the data folder.
CREATE TABLE running_turns (
  session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
  turn TEXT NOT NULL,
  owner TEXT NOT NULL
);

-- The whole text of results that were cut for the model.
CREATE TABLE outputs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL,
  text TEXT NOT NULL,
  at INTEGER NOT NULL
);
