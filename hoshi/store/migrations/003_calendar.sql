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
-- Undo of a cancellation can meet a copy that was imported since, which then gives way.
CREATE TRIGGER events_once BEFORE INSERT ON events BEGIN
    DELETE FROM events WHERE chat = new.chat AND uid = new.uid AND id != new.id;
END;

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

-- However a row changes (a tool, a button or Undo), its chat's CalDAV sync falls due.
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
