-- Running totals of provider calls, under the keys 'session ID', 'turn ID' and 'day YYYY-MM-DD'.
-- They outlive their conversation, so that deleting one does not reset the day's limit.
CREATE TABLE spending (
  key TEXT PRIMARY KEY,
  calls INTEGER NOT NULL,
  input INTEGER NOT NULL,
  output INTEGER NOT NULL,
  cacheRead INTEGER NOT NULL,
  cost REAL NOT NULL,
  unpriced INTEGER NOT NULL,
  -- How far past the limits the person let spending go.
  allowedCost REAL NOT NULL DEFAULT 0,
  allowedUnpriced INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;
