-- What the family keeps here. `person` is whoever made the row.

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

-- A firing outlives its reminder, so that cancelling one does not change the week's count.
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

-- What the search index is given. Chinese and Japanese put no spaces between words, so each of their
-- characters becomes a word, and a query looks for them side by side. The text is cut into pieces first,
-- because `substr` counts from the start each time. It is plain SQL, so any SQLite client can write messages.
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
