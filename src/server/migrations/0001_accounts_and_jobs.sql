-- Times are in microseconds since 1970. Tokens, links and sessions are kept as BLAKE3 hashes.

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    -- The same for names that look alike.
    likeness TEXT NOT NULL UNIQUE,
    organiser BOOLEAN NOT NULL,
    disabled BOOLEAN NOT NULL DEFAULT FALSE,
    -- Argon2id, as a PHC string.
    password TEXT,
    token TEXT UNIQUE,
    -- A session of an earlier epoch is over.
    epoch INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    hash TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL CHECK (kind IN ('setup', 'invitation', 'password')),
    account INTEGER REFERENCES accounts (id),
    note TEXT NOT NULL,
    -- How many are left, if there is a limit.
    uses INTEGER,
    expires INTEGER NOT NULL
);

CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts (id),
    received INTEGER NOT NULL,
    challenge TEXT NOT NULL,
    is_submit BOOLEAN NOT NULL,
    -- As JSON: what is to be done, until it is, and then what came of it.
    work TEXT,
    outcome TEXT
);

CREATE INDEX unfinished_jobs ON jobs (received, account, id) WHERE outcome IS NULL;

CREATE INDEX jobs_by_account ON jobs (account, received);

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
