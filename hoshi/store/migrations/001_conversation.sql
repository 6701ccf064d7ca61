-- Times are Unix seconds. Ids that reach a button or a model are never reused (AUTOINCREMENT).
-- Whatever belongs to a chat has a `chat` column and goes when the chat's row does.

CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE inbox (
    id INTEGER PRIMARY KEY,
    update_id INTEGER NOT NULL UNIQUE,
    at REAL NOT NULL DEFAULT (strftime('%s', 'now')),
    payload TEXT
);
CREATE INDEX inbox_waiting ON inbox (id) WHERE payload IS NOT NULL;

CREATE TABLE chats (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    address INTEGER NOT NULL UNIQUE,
    title TEXT NOT NULL,
    private INTEGER NOT NULL,
    approved INTEGER NOT NULL,
    mode TEXT NOT NULL,
    mode_for_admins INTEGER NOT NULL,
    hushed_until REAL,
    zone TEXT,
    language TEXT,
    pace TEXT NOT NULL,
    rhythm TEXT NOT NULL,
    quiet_hours TEXT,
    brief_at TEXT,
    tuning INTEGER NOT NULL,
    multipliers TEXT NOT NULL
);

CREATE TABLE former_addresses (
    address INTEGER PRIMARY KEY,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE
);

CREATE TABLE people (id INTEGER PRIMARY KEY, name TEXT NOT NULL, language TEXT);

CREATE TABLE members (
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    PRIMARY KEY (chat, person)
);
CREATE INDEX members_person ON members (person);

CREATE TABLE messages (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    topic INTEGER NOT NULL,
    ref INTEGER,
    role TEXT NOT NULL,
    sender INTEGER NOT NULL,
    name TEXT NOT NULL,
    text TEXT NOT NULL,
    at REAL NOT NULL,
    reply_to INTEGER,
    media TEXT,
    album TEXT,
    forwarded_from TEXT,
    about TEXT NOT NULL,
    pending INTEGER NOT NULL
);
CREATE UNIQUE INDEX messages_ref ON messages (chat, ref);
CREATE INDEX messages_recent ON messages (chat, topic);
CREATE INDEX messages_album ON messages (album) WHERE album IS NOT NULL;
CREATE INDEX messages_pending ON messages (id) WHERE pending;

CREATE TABLE decisions (
    id INTEGER PRIMARY KEY REFERENCES messages ON DELETE CASCADE,
    chat INTEGER NOT NULL,
    at REAL NOT NULL,
    action TEXT NOT NULL,
    reason TEXT NOT NULL,
    p_ignore REAL NOT NULL,
    p_steer REAL NOT NULL,
    p_new_turn REAL NOT NULL,
    busy TEXT,
    judge TEXT,
    milliseconds REAL,
    answers TEXT,
    score REAL,
    forces TEXT NOT NULL,
    outcome TEXT,
    label TEXT
);
CREATE INDEX decisions_time ON decisions (chat, at);
CREATE INDEX decisions_outcome ON decisions (chat, at) WHERE outcome IS NOT NULL;
CREATE INDEX decisions_unasked ON decisions (chat, at) WHERE reason IN ('open_question', 'good_news');

CREATE TABLE jobs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    title TEXT NOT NULL,
    turn TEXT NOT NULL,
    brief TEXT,
    receipts TEXT NOT NULL,
    steps TEXT NOT NULL,
    steps_post INTEGER,
    deletions INTEGER NOT NULL,
    noted INTEGER NOT NULL,
    answered INTEGER NOT NULL,
    restarts INTEGER NOT NULL
);
CREATE INDEX jobs_place ON jobs (chat, topic);
CREATE INDEX jobs_message ON jobs (message);

CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY,
    job INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    blocks TEXT NOT NULL
);
CREATE INDEX transcripts_job ON transcripts (job);

CREATE TABLE requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    at REAL NOT NULL,
    due REAL NOT NULL,
    turn TEXT NOT NULL,
    direct INTEGER NOT NULL,
    steers INTEGER NOT NULL,
    wait TEXT,
    marked INTEGER NOT NULL,
    note TEXT NOT NULL,
    from_notebook TEXT NOT NULL,
    fate TEXT NOT NULL,
    job INTEGER
);
CREATE INDEX requests_message ON requests (message);
CREATE INDEX requests_time ON requests (chat, at);
CREATE INDEX requests_volunteered ON requests (chat, at) WHERE turn = 'volunteered';
CREATE INDEX requests_open ON requests (chat, topic) WHERE fate IN ('waiting', 'in_hand');

CREATE TABLE notebook (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    text TEXT NOT NULL,
    promised INTEGER NOT NULL,
    parked INTEGER NOT NULL,
    due REAL,
    after_job INTEGER
);
CREATE INDEX notebook_chat ON notebook (chat);
CREATE INDEX notebook_message ON notebook (message);
CREATE INDEX notebook_due ON notebook (due) WHERE due IS NOT NULL;

CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL,
    message INTEGER NOT NULL REFERENCES messages ON DELETE CASCADE,
    deed TEXT NOT NULL,
    post TEXT NOT NULL,
    emoji TEXT,
    permit INTEGER,
    parts_sent INTEGER NOT NULL,
    attempts INTEGER NOT NULL
);
CREATE INDEX outbox_chat ON outbox (chat);
CREATE INDEX outbox_message ON outbox (message);

CREATE TABLE changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    at REAL NOT NULL,
    summary TEXT NOT NULL,
    rows TEXT NOT NULL
);

CREATE TABLE offers (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    at REAL NOT NULL,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL
);

CREATE TABLE timers (
    id INTEGER PRIMARY KEY,
    kind TEXT NOT NULL,
    chat INTEGER REFERENCES chats ON DELETE CASCADE,
    due REAL NOT NULL
);
CREATE INDEX timers_due ON timers (kind, due);

-- Spending outlives its chat, so that forgetting a chat does not lift the daily cap.
CREATE TABLE spending (
    id INTEGER PRIMARY KEY,
    chat INTEGER REFERENCES chats ON DELETE SET NULL,
    at REAL NOT NULL,
    purpose TEXT NOT NULL,
    usd REAL NOT NULL,
    usage TEXT NOT NULL
);
CREATE INDEX spending_time ON spending (at, usd);
CREATE INDEX spending_chat ON spending (chat, at, usd);
