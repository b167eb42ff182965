CREATE TABLE cards (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  lane TEXT NOT NULL,
  -- Orders the cards within a lane.
  position INTEGER NOT NULL,
  -- Who filed it: person, model or mcp.
  source TEXT NOT NULL,
  -- The conversation of its latest run.
  session TEXT REFERENCES sessions (id) ON DELETE SET NULL,
  running INTEGER NOT NULL DEFAULT 0,
  -- How its latest run ended.
  status TEXT,
  verdict TEXT,
  created INTEGER NOT NULL,
  updated INTEGER NOT NULL
);
CREATE INDEX cards_by_lane ON cards (lane, position);
CREATE INDEX cards_by_session ON cards (session);

CREATE TABLE goals (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  title TEXT NOT NULL,
  status TEXT NOT NULL,
  -- The latest note on how far it has come.
  progress TEXT NOT NULL DEFAULT '',
  created INTEGER NOT NULL,
  updated INTEGER NOT NULL
);
