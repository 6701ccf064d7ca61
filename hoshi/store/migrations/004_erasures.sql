-- A confirmed /forget, kept until all of it has been done, so that a restart finishes it.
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
