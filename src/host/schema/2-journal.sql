CREATE TABLE journal (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session TEXT NOT NULL,
  turn TEXT NOT NULL,
  caller TEXT NOT NULL,
  action TEXT NOT NULL,
  summary TEXT NOT NULL,
  effects TEXT NOT NULL,
  status TEXT NOT NULL,
  detail TEXT NOT NULL DEFAULT '',
  approval TEXT NOT NULL DEFAULT '',
  -- The process that is running the action, while its status is 'started'.
  owner TEXT,
  at INTEGER NOT NULL
);
CREATE INDEX journal_by_turn ON journal (turn);
CREATE INDEX journal_running ON journal (owner) WHERE owner IS NOT NULL;

CREATE TABLE grants (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  key TEXT NOT NULL,
  label TEXT NOT NULL,
  -- The scheduled job that holds the grant, or '' when it holds everywhere.
  job TEXT NOT NULL DEFAULT '',
  at INTEGER NOT NULL,
  UNIQUE (key, job)
);
