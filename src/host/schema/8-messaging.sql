-- One row for each recipient. It is written as 'uncertain' before anything goes out, so a crash leaves the truth.
CREATE TABLE outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  turn TEXT NOT NULL,
  via TEXT NOT NULL,
  recipient TEXT NOT NULL COLLATE NOCASE,
  -- Of the message's words and the names of its files.
  digest TEXT NOT NULL,
  summary TEXT NOT NULL,
  state TEXT NOT NULL,
  detail TEXT NOT NULL,
  at INTEGER NOT NULL
);
CREATE INDEX outbox_by_digest ON outbox (digest, recipient);
CREATE INDEX outbox_by_turn ON outbox (turn);

-- For the files that a conversation made, and for its calls that were cut off.
CREATE INDEX journal_by_session ON journal (session, action);

-- Single JSON values, such as the paired chat.
CREATE TABLE messaging_state (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
);

-- Messages from the paired chat that Telegram no longer holds and no conversation has yet.
CREATE TABLE phone_inbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  data TEXT NOT NULL,
  -- The newest entry at the time when handing it over began.
  begun INTEGER
);

-- Texts that wait to go to the paired chat, each short enough for one message.
CREATE TABLE phone_queue (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  text TEXT NOT NULL
);
