-- A turn that changed files, or was about to. Its copies are in the data folder, under undo/ID.
CREATE TABLE undo_turns (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  turn TEXT NOT NULL UNIQUE,
  session TEXT NOT NULL,
  title TEXT NOT NULL,
  state TEXT NOT NULL DEFAULT 'applied',
  bytes INTEGER NOT NULL DEFAULT 0,
  at INTEGER NOT NULL,
  -- When it was last undone.
  reverted INTEGER
);
CREATE INDEX undo_turns_by_session ON undo_turns (session);
CREATE INDEX undo_turns_kept ON undo_turns (at, bytes) WHERE state != 'expired';

-- One name's change of state, or its move to `target`. States are JSON, and NULL where there was nothing.
CREATE TABLE undo_steps (
  id INTEGER PRIMARY KEY,
  turn INTEGER NOT NULL REFERENCES undo_turns (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  target TEXT,
  before TEXT,
  after TEXT,
  undone INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX undo_steps_by_turn ON undo_steps (turn);

-- What a running action may change. If its process dies, the next one works out the steps from this.
CREATE TABLE undo_pending (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  turn INTEGER NOT NULL REFERENCES undo_turns (id) ON DELETE CASCADE,
  owner TEXT NOT NULL,
  watches TEXT NOT NULL,
  at INTEGER NOT NULL
);
