CREATE TABLE memories (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  kind TEXT NOT NULL,
  text TEXT NOT NULL,
  -- What it is about. A newer memory of the same kind and topic replaces it.
  topic TEXT,
  -- The text that it replaced.
  was TEXT,
  source TEXT NOT NULL,
  session TEXT,
  at INTEGER NOT NULL,
  expires INTEGER
);
CREATE INDEX memories_by_kind ON memories (kind, id);
CREATE INDEX memories_by_topic ON memories (kind, topic);
CREATE INDEX memories_by_text ON memories (text);

-- A column for each kind, so that a search for one kind never counts the others.
CREATE VIRTUAL TABLE memory_words USING fts5 (
  fact, playbook, lesson,
  content = '', contentless_delete = 1, detail = column, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TRIGGER memories_unindex AFTER DELETE ON memories BEGIN
  DELETE FROM memory_words WHERE rowid = old.id;
END;

-- The task that a conversation is on. A row that outlives its turn is an unfinished task.
CREATE TABLE tasks (
  session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
  text TEXT NOT NULL,
  at INTEGER NOT NULL
);

-- Conversations whose entries from `since` on still await their notes: summary, facts and progress on goals.
CREATE TABLE reflections (
  session TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE,
  since INTEGER NOT NULL,
  model TEXT NOT NULL,
  attempts INTEGER NOT NULL DEFAULT 0
);
