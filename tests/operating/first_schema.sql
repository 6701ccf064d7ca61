-- A database as the first release wrote it. Every later version must open it whole.
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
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
CREATE TABLE reminders (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    topic INTEGER NOT NULL,
    text TEXT NOT NULL,
    schedule TEXT NOT NULL,
    due REAL,
    own_zone INTEGER NOT NULL,
    nag INTEGER NOT NULL,
    command INTEGER
);
CREATE INDEX reminders_due ON reminders (due);
CREATE INDEX reminders_chat ON reminders (chat, due);
CREATE INDEX reminders_command ON reminders (command) WHERE command IS NOT NULL;
CREATE TABLE firings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    reminder INTEGER NOT NULL,
    at REAL NOT NULL,
    message INTEGER NOT NULL,
    done INTEGER NOT NULL,
    again REAL,
    snoozed INTEGER NOT NULL,
    nags INTEGER NOT NULL
);
CREATE INDEX firings_time ON firings (chat, at);
CREATE INDEX firings_reminder ON firings (reminder, again);
CREATE INDEX firings_again ON firings (again) WHERE again IS NOT NULL;
CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    list TEXT NOT NULL,
    text TEXT NOT NULL,
    done INTEGER NOT NULL,
    assignee TEXT,
    due TEXT
);
CREATE INDEX items_list ON items (chat, list);
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX facts_chat ON facts (chat);
CREATE VIEW searchable AS
SELECT id, chat, CASE WHEN text NOT GLOB '*[぀-鿿]*' THEN text ELSE (
    WITH RECURSIVE
        pieces (piece, next) AS (
            SELECT substr(text, 1, 64), 65
            UNION ALL SELECT substr(text, next, 64), next + 64 FROM pieces WHERE piece != ''
        ),
        places (place) AS (SELECT 1 UNION ALL SELECT place + 1 FROM places WHERE place < 64),
        letters (letter) AS (SELECT substr(piece, place, 1) FROM pieces CROSS JOIN places WHERE piece != '')
    SELECT group_concat(iif(letter BETWEEN '぀' AND '鿿', ' ' || letter || ' ', letter), '') FROM letters
) END AS words
FROM messages WHERE role != 'command';
CREATE VIRTUAL TABLE search USING fts5 (
    chat, words, content = '', columnsize = 0, tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE TABLE events (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    ical TEXT NOT NULL,
    uid TEXT NOT NULL,
    digest TEXT NOT NULL,
    title TEXT NOT NULL,
    place TEXT NOT NULL,
    span TEXT NOT NULL,
    rule TEXT NOT NULL,
    repeats INTEGER NOT NULL,
    cancelled INTEGER NOT NULL,
    first REAL NOT NULL,
    last REAL
);
CREATE INDEX events_uid ON events (chat, uid, digest);
CREATE INDEX events_time ON events (chat, first, last);
CREATE TABLE connections (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    user TEXT NOT NULL,
    password TEXT NOT NULL,
    tasks INTEGER NOT NULL,
    due REAL,
    unsaved TEXT NOT NULL
);
CREATE INDEX connections_due ON connections (due);
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chat INTEGER NOT NULL REFERENCES chats ON DELETE CASCADE,
    person INTEGER NOT NULL,
    connection INTEGER NOT NULL REFERENCES connections ON DELETE CASCADE,
    uid TEXT NOT NULL,
    href TEXT NOT NULL,
    title TEXT NOT NULL,
    etag TEXT NOT NULL,
    agreed TEXT,
    sent TEXT,
    item INTEGER,
    ical TEXT NOT NULL,
    unreadable INTEGER NOT NULL
);
CREATE INDEX links_uid ON links (connection, uid);
CREATE INDEX links_href ON links (connection, href);
CREATE INDEX links_item ON links (item);
CREATE TABLE erasures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at REAL NOT NULL,
    chat INTEGER,
    person INTEGER,
    notice INTEGER,
    language TEXT NOT NULL,
    last_rows TEXT NOT NULL,
    shared TEXT NOT NULL
);
INSERT INTO _sqlite_migrations VALUES (1, 'hoshi', '001_conversation', '2027-03-01 16:00:00+00:00');
INSERT INTO _sqlite_migrations VALUES (2, 'hoshi', '002_household', '2027-03-01 16:00:00+00:00');
INSERT INTO _sqlite_migrations VALUES (3, 'hoshi', '003_calendar', '2027-03-01 16:00:00+00:00');
INSERT INTO _sqlite_migrations VALUES (4, 'hoshi', '004_erasures', '2027-03-01 16:00:00+00:00');
INSERT INTO changes VALUES (1, 1, 1001, 1803916800.0, 'anagroup', '[{"table":"facts","id":1,"before":null,"after":[1,1,1001,"anagroup"]}]');
INSERT INTO changes VALUES (2, 1, 1002, 1803916800.0, 'bengroup', '[{"table":"facts","id":2,"before":null,"after":[2,1,1002,"bengroup"]}]');
INSERT INTO changes VALUES (3, 2, 1001, 1803916800.0, 'anaclub', '[{"table":"facts","id":3,"before":null,"after":[3,2,1001,"anaclub"]}]');
INSERT INTO changes VALUES (4, 2, 1002, 1803916800.0, 'benclub', '[{"table":"facts","id":4,"before":null,"after":[4,2,1002,"benclub"]}]');
INSERT INTO changes VALUES (5, 3, 1001, 1803916800.0, 'anaprivate', '[{"table":"facts","id":5,"before":null,"after":[5,3,1001,"anaprivate"]}]');
INSERT INTO chats VALUES (1, -300, 'Family', 0, 1, 'normal', 0, NULL, NULL, NULL, 'prompt', '{}', NULL, NULL, 1, '{"x":1.5}');
INSERT INTO chats VALUES (2, -200, 'Club', 0, 1, 'normal', 0, NULL, NULL, NULL, 'prompt', '{}', NULL, NULL, 1, '{}');
INSERT INTO chats VALUES (3, 1001, '', 1, 1, 'normal', 0, NULL, NULL, NULL, 'prompt', '{}', NULL, NULL, 1, '{}');
INSERT INTO connections VALUES (1, 1, 1001, 'caldav', 'anagroup', 'https://calendar.example/hidden-anagroup', 'hidden-anagroup', 'hidden-anagroup', 0, 0.0, '[]');
INSERT INTO connections VALUES (2, 1, 1002, 'caldav', 'bengroup', 'https://calendar.example/hidden-bengroup', 'hidden-bengroup', 'hidden-bengroup', 0, NULL, '[]');
INSERT INTO connections VALUES (3, 2, 1001, 'caldav', 'anaclub', 'https://calendar.example/hidden-anaclub', 'hidden-anaclub', 'hidden-anaclub', 0, 0.0, '[]');
INSERT INTO connections VALUES (4, 2, 1002, 'caldav', 'benclub', 'https://calendar.example/hidden-benclub', 'hidden-benclub', 'hidden-benclub', 0, NULL, '[]');
INSERT INTO connections VALUES (5, 3, 1001, 'caldav', 'anaprivate', 'https://calendar.example/hidden-anaprivate', 'hidden-anaprivate', 'hidden-anaprivate', 0, NULL, '[]');
INSERT INTO decisions VALUES (1, 1, 1803916800.0, 'new_turn', 'name', 0.0, 0.0, 1.0, NULL, NULL, NULL, '{"for_hoshi":1.0,"same_plan":null,"open_request":0.0,"can_help":0.0,"answered":0.0,"intrudes":0.0,"good_news":0.0}', NULL, '{}', NULL, NULL);
INSERT INTO decisions VALUES (3, 1, 1803916800.0, 'new_turn', 'name', 0.0, 0.0, 1.0, NULL, NULL, NULL, '{"for_hoshi":1.0,"same_plan":null,"open_request":0.0,"can_help":0.0,"answered":0.0,"intrudes":0.0,"good_news":0.0}', NULL, '{}', NULL, NULL);
INSERT INTO decisions VALUES (5, 2, 1803916800.0, 'new_turn', 'name', 0.0, 0.0, 1.0, NULL, NULL, NULL, '{"for_hoshi":1.0,"same_plan":null,"open_request":0.0,"can_help":0.0,"answered":0.0,"intrudes":0.0,"good_news":0.0}', NULL, '{}', NULL, NULL);
INSERT INTO decisions VALUES (7, 2, 1803916800.0, 'new_turn', 'name', 0.0, 0.0, 1.0, NULL, NULL, NULL, '{"for_hoshi":1.0,"same_plan":null,"open_request":0.0,"can_help":0.0,"answered":0.0,"intrudes":0.0,"good_news":0.0}', NULL, '{}', NULL, NULL);
INSERT INTO decisions VALUES (9, 3, 1803916800.0, 'new_turn', 'name', 0.0, 0.0, 1.0, NULL, NULL, NULL, '{"for_hoshi":1.0,"same_plan":null,"open_request":0.0,"can_help":0.0,"answered":0.0,"intrudes":0.0,"good_news":0.0}', NULL, '{}', NULL, NULL);
INSERT INTO erasures VALUES (1, 1803916800.0, 2, NULL, NULL, 'en', '{"changes":5,"chats":3,"connections":5,"decisions":9,"erasures":0,"events":5,"facts":5,"firings":5,"former_addresses":-100,"inbox":1,"items":5,"jobs":5,"links":5,"members":5,"messages":10,"notebook":5,"offers":5,"outbox":5,"people":1002,"reminders":5,"requests":5,"spending":5,"state":1,"timers":3,"transcripts":5}', '[]');
INSERT INTO events VALUES (1, 1, 1001, 'anagroup', 'anagroup', 'anagroup', 'anagroup', 'anagroup', '{"start":"2027-03-01T16:00:00Z","end":"2027-03-02T16:00:00Z","all_day":false}', '', 0, 0, 1803916800.0, 1804003200.0);
INSERT INTO events VALUES (2, 1, 1002, 'bengroup', 'bengroup', 'bengroup', 'bengroup', 'bengroup', '{"start":"2027-03-01T16:00:00Z","end":"2027-03-02T16:00:00Z","all_day":false}', '', 0, 0, 1803916800.0, 1804003200.0);
INSERT INTO events VALUES (3, 2, 1001, 'anaclub', 'anaclub', 'anaclub', 'anaclub', 'anaclub', '{"start":"2027-03-01T16:00:00Z","end":"2027-03-02T16:00:00Z","all_day":false}', '', 0, 0, 1803916800.0, 1804003200.0);
INSERT INTO events VALUES (4, 2, 1002, 'benclub', 'benclub', 'benclub', 'benclub', 'benclub', '{"start":"2027-03-01T16:00:00Z","end":"2027-03-02T16:00:00Z","all_day":false}', '', 0, 0, 1803916800.0, 1804003200.0);
INSERT INTO events VALUES (5, 3, 1001, 'anaprivate', 'anaprivate', 'anaprivate', 'anaprivate', 'anaprivate', '{"start":"2027-03-01T16:00:00Z","end":"2027-03-02T16:00:00Z","all_day":false}', '', 0, 0, 1803916800.0, 1804003200.0);
INSERT INTO facts VALUES (1, 1, 1001, 'anagroup');
INSERT INTO facts VALUES (2, 1, 1002, 'bengroup');
INSERT INTO facts VALUES (3, 2, 1001, 'anaclub');
INSERT INTO facts VALUES (4, 2, 1002, 'benclub');
INSERT INTO facts VALUES (5, 3, 1001, 'anaprivate');
INSERT INTO firings VALUES (1, 1, 1001, 1, 1803916800.0, 0, 0, NULL, 0, 0);
INSERT INTO firings VALUES (2, 1, 1002, 2, 1803916800.0, 0, 0, NULL, 0, 0);
INSERT INTO firings VALUES (3, 2, 1001, 3, 1803916800.0, 0, 0, NULL, 0, 0);
INSERT INTO firings VALUES (4, 2, 1002, 4, 1803916800.0, 0, 0, NULL, 0, 0);
INSERT INTO firings VALUES (5, 3, 1001, 5, 1803916800.0, 0, 0, NULL, 0, 0);
INSERT INTO former_addresses VALUES (-100, 1);
INSERT INTO inbox VALUES (1, 1, 1803916800.0, NULL);
INSERT INTO items VALUES (1, 1, 1001, 'shopping', 'anagroup', 0, NULL, '2027-03-02');
INSERT INTO items VALUES (2, 1, 1002, 'shopping', 'bengroup', 0, NULL, '2027-03-02');
INSERT INTO items VALUES (3, 2, 1001, 'shopping', 'anaclub', 0, NULL, '2027-03-02');
INSERT INTO items VALUES (4, 2, 1002, 'shopping', 'benclub', 0, NULL, '2027-03-02');
INSERT INTO items VALUES (5, 3, 1001, 'shopping', 'anaprivate', 0, NULL, '2027-03-02');
INSERT INTO jobs VALUES (1, 1, 0, 1, 'anagroup', 'asked', 'anagroup', '[{"text":"anagroup","subject":"","buttons":[],"change":null,"is_change":true}]', '[]', NULL, 0, 0, 0, 0);
INSERT INTO jobs VALUES (2, 1, 0, 3, 'bengroup', 'asked', 'bengroup', '[{"text":"bengroup","subject":"","buttons":[],"change":null,"is_change":true}]', '[]', NULL, 0, 0, 0, 0);
INSERT INTO jobs VALUES (5, 3, 0, 9, 'anaprivate', 'asked', 'anaprivate', '[{"text":"anaprivate","subject":"","buttons":[],"change":null,"is_change":true}]', '[]', NULL, 0, 0, 0, 0);
INSERT INTO links VALUES (1, 1, 1001, 1, 'anagroup', 'https://calendar.example/hidden-anagroup/1.ics', '', '', NULL, NULL, NULL, '', 0);
INSERT INTO links VALUES (2, 1, 1002, 2, 'bengroup', 'https://calendar.example/hidden-bengroup/1.ics', '', '', NULL, NULL, NULL, '', 0);
INSERT INTO links VALUES (3, 2, 1001, 3, 'anaclub', 'https://calendar.example/hidden-anaclub/1.ics', '', '', NULL, NULL, NULL, '', 0);
INSERT INTO links VALUES (4, 2, 1002, 4, 'benclub', 'https://calendar.example/hidden-benclub/1.ics', '', '', NULL, NULL, NULL, '', 0);
INSERT INTO links VALUES (5, 3, 1001, 5, 'anaprivate', 'https://calendar.example/hidden-anaprivate/1.ics', '', '', NULL, NULL, NULL, '', 0);
INSERT INTO members VALUES (1, 1001);
INSERT INTO members VALUES (1, 1002);
INSERT INTO members VALUES (2, 1001);
INSERT INTO members VALUES (2, 1002);
INSERT INTO members VALUES (3, 1001);
INSERT INTO messages VALUES (1, 1, 0, NULL, 'person', 1001, 'Anastasia', 'anagroup', 1803916800.0, NULL, '{"kind":"document","file_id":"file","name":"anagroup","mime":"","size":0,"seconds":0}', NULL, NULL, '', 0);
INSERT INTO messages VALUES (2, 1, 0, NULL, 'hoshi', 0, 'Hoshi', 'anagroup', 1803916800.0, 1, NULL, NULL, NULL, '', 0);
INSERT INTO messages VALUES (3, 1, 0, NULL, 'person', 1002, 'Benedict', 'bengroup', 1803916800.0, NULL, '{"kind":"document","file_id":"file","name":"bengroup","mime":"","size":0,"seconds":0}', NULL, NULL, '', 0);
INSERT INTO messages VALUES (4, 1, 0, NULL, 'hoshi', 0, 'Hoshi', 'bengroup', 1803916800.0, 3, NULL, NULL, NULL, '', 0);
INSERT INTO messages VALUES (5, 2, 0, NULL, 'person', 1001, 'Anastasia', 'anaclub', 1803916800.0, NULL, '{"kind":"document","file_id":"file","name":"anaclub","mime":"","size":0,"seconds":0}', NULL, NULL, '', 0);
INSERT INTO messages VALUES (6, 2, 0, NULL, 'hoshi', 0, 'Hoshi', 'anaclub', 1803916800.0, 5, NULL, NULL, NULL, '', 0);
INSERT INTO messages VALUES (7, 2, 0, NULL, 'person', 1002, 'Benedict', 'benclub', 1803916800.0, NULL, '{"kind":"document","file_id":"file","name":"benclub","mime":"","size":0,"seconds":0}', NULL, NULL, '', 0);
INSERT INTO messages VALUES (8, 2, 0, NULL, 'hoshi', 0, 'Hoshi', 'benclub', 1803916800.0, 7, NULL, NULL, NULL, '', 0);
INSERT INTO messages VALUES (9, 3, 0, NULL, 'person', 1001, 'Anastasia', 'anaprivate', 1803916800.0, NULL, '{"kind":"document","file_id":"file","name":"anaprivate","mime":"","size":0,"seconds":0}', NULL, NULL, '', 0);
INSERT INTO messages VALUES (10, 3, 0, NULL, 'hoshi', 0, 'Hoshi', 'anaprivate', 1803916800.0, 9, NULL, NULL, NULL, '', 0);
INSERT INTO notebook VALUES (1, 1, 0, 1, 'anagroup', 0, 0, NULL, NULL);
INSERT INTO notebook VALUES (2, 1, 0, 3, 'bengroup', 0, 0, NULL, NULL);
INSERT INTO notebook VALUES (3, 2, 0, 5, 'anaclub', 0, 0, NULL, NULL);
INSERT INTO notebook VALUES (4, 2, 0, 7, 'benclub', 0, 0, NULL, NULL);
INSERT INTO notebook VALUES (5, 3, 0, 9, 'anaprivate', 0, 0, NULL, NULL);
INSERT INTO offers VALUES (1, 1, 1001, 1803916800.0, 'remember', '{"add":["anagroup"]}');
INSERT INTO offers VALUES (2, 1, 1002, 1803916800.0, 'remember', '{"add":["bengroup"]}');
INSERT INTO offers VALUES (3, 2, 1001, 1803916800.0, 'remember', '{"add":["anaclub"]}');
INSERT INTO offers VALUES (4, 2, 1002, 1803916800.0, 'remember', '{"add":["benclub"]}');
INSERT INTO offers VALUES (5, 3, 1001, 1803916800.0, 'remember', '{"add":["anaprivate"]}');
INSERT INTO outbox VALUES (1, 1, 2, 'send', '{"text":"anagroup","title":"","markdown":"","buttons":[],"file":null,"silent":false}', NULL, NULL, 0, 0);
INSERT INTO outbox VALUES (2, 1, 4, 'send', '{"text":"bengroup","title":"","markdown":"","buttons":[],"file":null,"silent":false}', NULL, NULL, 0, 0);
INSERT INTO outbox VALUES (3, 2, 6, 'send', '{"text":"anaclub","title":"","markdown":"","buttons":[],"file":null,"silent":false}', NULL, NULL, 0, 0);
INSERT INTO outbox VALUES (4, 2, 8, 'send', '{"text":"benclub","title":"","markdown":"","buttons":[],"file":null,"silent":false}', NULL, NULL, 0, 0);
INSERT INTO outbox VALUES (5, 3, 10, 'send', '{"text":"anaprivate","title":"","markdown":"","buttons":[],"file":null,"silent":false}', NULL, NULL, 0, 0);
INSERT INTO people VALUES (1001, 'Anastasia', 'es');
INSERT INTO people VALUES (1002, 'Benedict', NULL);
INSERT INTO reminders VALUES (1, 1, 1001, 0, 'anagroup', '{"first":"2027-03-02T16:00:00Z","zone":"Europe/Madrid","repeat":null}', 1804003200.0, 0, 0, NULL);
INSERT INTO reminders VALUES (2, 1, 1002, 0, 'bengroup', '{"first":"2027-03-02T16:00:00Z","zone":"Europe/Madrid","repeat":null}', 1804003200.0, 0, 0, NULL);
INSERT INTO reminders VALUES (3, 2, 1001, 0, 'anaclub', '{"first":"2027-03-02T16:00:00Z","zone":"Europe/Madrid","repeat":null}', 1804003200.0, 0, 0, NULL);
INSERT INTO reminders VALUES (4, 2, 1002, 0, 'benclub', '{"first":"2027-03-02T16:00:00Z","zone":"Europe/Madrid","repeat":null}', 1804003200.0, 0, 0, NULL);
INSERT INTO reminders VALUES (5, 3, 1001, 0, 'anaprivate', '{"first":"2027-03-02T16:00:00Z","zone":"Europe/Madrid","repeat":null}', 1804003200.0, 0, 0, NULL);
INSERT INTO requests VALUES (1, 1, 0, 1, 1803916800.0, 1803916800.0, 'asked', 0, 0, NULL, 0, 'anagroup', '', 'in_hand', 1);
INSERT INTO requests VALUES (2, 1, 0, 3, 1803916800.0, 1803916800.0, 'asked', 0, 0, NULL, 0, 'bengroup', '', 'in_hand', 2);
INSERT INTO requests VALUES (5, 3, 0, 9, 1803916800.0, 1803916800.0, 'asked', 0, 0, NULL, 0, 'anaprivate', '', 'in_hand', 5);
INSERT INTO spending VALUES (1, 1, 1803916800.0, 'judge', 0.25, '{"model":"jev","input":100,"output":0,"cache_read":0,"cache_write":0,"searches":0}');
INSERT INTO spending VALUES (2, 1, 1803916800.0, 'judge', 0.25, '{"model":"jev","input":100,"output":0,"cache_read":0,"cache_write":0,"searches":0}');
INSERT INTO spending VALUES (3, 2, 1803916800.0, 'judge', 0.25, '{"model":"jev","input":100,"output":0,"cache_read":0,"cache_write":0,"searches":0}');
INSERT INTO spending VALUES (4, 2, 1803916800.0, 'judge', 0.25, '{"model":"jev","input":100,"output":0,"cache_read":0,"cache_write":0,"searches":0}');
INSERT INTO spending VALUES (5, 3, 1803916800.0, 'judge', 0.25, '{"model":"jev","input":100,"output":0,"cache_read":0,"cache_write":0,"searches":0}');
INSERT INTO state VALUES ('owner', '1002');
INSERT INTO timers VALUES (1, 'brief', 1, 1803916800.0);
INSERT INTO timers VALUES (2, 'brief', 2, 1803916800.0);
INSERT INTO timers VALUES (3, 'brief', 3, 1803916800.0);
INSERT INTO transcripts VALUES (1, 1, 'chat', '[{"type": "text", "text": "anagroup"}]');
INSERT INTO transcripts VALUES (2, 2, 'chat', '[{"type": "text", "text": "bengroup"}]');
INSERT INTO transcripts VALUES (5, 5, 'chat', '[{"type": "text", "text": "anaprivate"}]');
INSERT INTO search (rowid, chat, words) SELECT * FROM searchable;
CREATE TRIGGER search_added AFTER INSERT ON messages BEGIN
    INSERT INTO search (rowid, chat, words) SELECT * FROM searchable WHERE id = new.id;
END;
CREATE TRIGGER search_deleting BEFORE DELETE ON messages BEGIN
    INSERT INTO search (search, rowid, chat, words) SELECT 'delete', * FROM searchable WHERE id = old.id;
END;
CREATE TRIGGER search_editing BEFORE UPDATE OF chat, role, text ON messages BEGIN
    INSERT INTO search (search, rowid, chat, words) SELECT 'delete', * FROM searchable WHERE id = old.id;
END;
CREATE TRIGGER search_edited AFTER UPDATE OF chat, role, text ON messages BEGIN
    INSERT INTO search (rowid, chat, words) SELECT * FROM searchable WHERE id = new.id;
END;
CREATE TRIGGER events_once BEFORE INSERT ON events BEGIN
    DELETE FROM events WHERE chat = new.chat AND uid = new.uid AND id != new.id;
END;
CREATE TRIGGER event_added AFTER INSERT ON events BEGIN
    UPDATE connections SET due = 0 WHERE chat = new.chat AND kind = 'caldav';
END;
CREATE TRIGGER event_changed AFTER UPDATE ON events BEGIN
    UPDATE connections SET due = 0 WHERE chat = new.chat AND kind = 'caldav';
END;
CREATE TRIGGER event_deleted AFTER DELETE ON events BEGIN
    UPDATE connections SET due = 0 WHERE chat = old.chat AND kind = 'caldav';
END;
CREATE TRIGGER todo_added AFTER INSERT ON items WHEN coalesce(new.assignee, new.due) IS NOT NULL BEGIN
    UPDATE connections SET due = 0 WHERE chat = new.chat AND tasks;
END;
CREATE TRIGGER todo_changed AFTER UPDATE ON items
WHEN coalesce(new.assignee, new.due) IS NOT NULL OR new.id IN (SELECT item FROM links) BEGIN
    UPDATE connections SET due = 0 WHERE chat = new.chat AND tasks;
END;
CREATE TRIGGER todo_deleted AFTER DELETE ON items WHEN old.id IN (SELECT item FROM links) BEGIN
    UPDATE connections SET due = 0 WHERE chat = old.chat AND tasks;
END;
