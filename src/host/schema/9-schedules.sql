-- An id is never used again, since grants name their job by it.
CREATE TABLE schedules (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  prompt TEXT NOT NULL,
  -- The prompt is shown to the person as it is, and no model is called.
  reminder INTEGER NOT NULL,
  folder TEXT NOT NULL,
  -- NULL follows the settings.
  model TEXT,
  -- JSON: the named zone, with a cron expression or with a first time and perhaps an interval.
  timing TEXT NOT NULL,
  -- NULL when it is paused, or has no run left.
  next INTEGER,
  paused INTEGER NOT NULL DEFAULT 0,
  -- Why it paused itself.
  note TEXT,
  -- Runs in a row that failed, and further tries in a row after the provider could not be reached.
  failures INTEGER NOT NULL DEFAULT 0,
  retries INTEGER NOT NULL DEFAULT 0,
  -- The day whose spending limit ended its latest run.
  capped TEXT,
  -- Of all its runs.
  runs INTEGER NOT NULL DEFAULT 0,
  cost REAL NOT NULL DEFAULT 0,
  unpriced INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX schedules_by_next ON schedules (next);

CREATE TABLE schedule_runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  schedule INTEGER NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
  session TEXT REFERENCES sessions (id) ON DELETE SET NULL,
  -- NULL when the person started it.
  due INTEGER,
  started INTEGER NOT NULL,
  ended INTEGER,
  -- The process that claimed it, until it ends.
  owner TEXT,
  status TEXT NOT NULL DEFAULT 'running',
  verdict TEXT NOT NULL DEFAULT '',
  cost REAL NOT NULL DEFAULT 0,
  unpriced INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX schedule_runs_by_schedule ON schedule_runs (schedule, id);
CREATE INDEX schedule_runs_by_session ON schedule_runs (session);
CREATE UNIQUE INDEX schedule_runs_open ON schedule_runs (schedule) WHERE owner IS NOT NULL;

-- The conversations of all runs but each job's latest.
CREATE VIEW earlier_runs AS
SELECT session FROM schedule_runs AS run
WHERE session IS NOT NULL AND id < (SELECT max(id) FROM schedule_runs WHERE schedule = run.schedule);

-- The processes that carry jobs out.
CREATE TABLE schedulers (owner TEXT PRIMARY KEY);
