-- The schema as migrations 1 to 3 leave it. A new database starts from here, which takes a third of
-- the time, and then gets any later migrations. A test compares the two ways.
--
-- Times are milliseconds since 1970. `states.state`, `shards.body` and `log.entry` end in the
-- little-endian xxh3 of what comes before.

-- "KNTS"
PRAGMA application_id = 0x4B4E5453;
PRAGMA user_version = 3;

CREATE TABLE searches (
    id               INTEGER PRIMARY KEY AUTOINCREMENT,
    kind             TEXT NOT NULL,
    kernel           INTEGER NOT NULL,
    spec             TEXT NOT NULL,
    -- The board the way round that it was last asked for.
    asked_rows       INTEGER NOT NULL,
    asked_cols       INTEGER NOT NULL,
    created_at       INTEGER NOT NULL,
    goal             TEXT NOT NULL DEFAULT 'null',
    stage            TEXT NOT NULL DEFAULT 'paused'
                     CHECK (stage IN ('open', 'paused', 'done', 'cancelled', 'failed')),
    detached         INTEGER NOT NULL DEFAULT 0,
    deadline         INTEGER,
    priority         INTEGER NOT NULL DEFAULT 1,
    -- Worker time over priority. The open search with the least goes next.
    share            REAL NOT NULL DEFAULT 0,
    outstanding      INTEGER NOT NULL DEFAULT 0,
    planned          INTEGER NOT NULL DEFAULT 0,
    shards_done      INTEGER NOT NULL DEFAULT 0,
    -- Decimal, since a cluster passes 2^63 units.
    work             TEXT NOT NULL DEFAULT '0',
    busy_micros      INTEGER NOT NULL DEFAULT 0,
    solution_size    INTEGER NOT NULL DEFAULT 0,
    solution_classes INTEGER NOT NULL DEFAULT 0,
    solution_members INTEGER NOT NULL DEFAULT 0,
    solution_distinct INTEGER NOT NULL DEFAULT 0,
    failure          TEXT,
    -- A detached search's --time, and the moment up to which it has been charged.
    millis_left      INTEGER,
    charged_at       INTEGER NOT NULL DEFAULT 0,
    format           INTEGER NOT NULL DEFAULT 1,
    -- Log entries up to this one are from earlier kernels. A rebuild starts from the next.
    old_log          INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX searches_by_kind ON searches (kind);
CREATE INDEX searches_open ON searches (id) WHERE stage = 'open';

-- Apart from `searches`, whose counters change far more often.
CREATE TABLE states (
    search  INTEGER PRIMARY KEY REFERENCES searches ON DELETE CASCADE,
    -- JSON, as of when the search last stopped. It outlives the kernel version that reads `state`.
    summary TEXT NOT NULL DEFAULT '{}',
    state   BLOB NOT NULL
) STRICT;

-- A finished search's certificate: JSON, and then its checksum.
CREATE TABLE certificates (
    search      INTEGER PRIMARY KEY REFERENCES searches ON DELETE CASCADE,
    certificate BLOB NOT NULL
) STRICT;

-- The commands that wait on a search in the foreground.
CREATE TABLE watchers (
    search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    id     INTEGER NOT NULL,
    until  INTEGER NOT NULL,
    PRIMARY KEY (search, id)
) STRICT, WITHOUT ROWID;

-- Outstanding shards. One transaction deletes a shard and absorbs its outcome.
CREATE TABLE shards (
    id          BLOB NOT NULL UNIQUE,
    search      INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    -- The order of planning, which remainders inherit.
    rank        INTEGER NOT NULL,
    memo_bytes  INTEGER NOT NULL,
    slice_bytes INTEGER NOT NULL,
    -- For an audit, the logged slice to run again.
    replay_of   INTEGER REFERENCES log ON DELETE CASCADE,
    tries       INTEGER NOT NULL DEFAULT 0,
    losses      INTEGER NOT NULL DEFAULT 0,
    leased      INTEGER NOT NULL DEFAULT 0,
    body        BLOB NOT NULL
) STRICT;
CREATE INDEX shards_queue ON shards (search, leased, rank);
CREATE INDEX shards_lost ON shards (search) WHERE losses > 0;
CREATE INDEX shards_replays ON shards (replay_of) WHERE replay_of IS NOT NULL;

CREATE TABLE leases (
    shard   BLOB PRIMARY KEY REFERENCES shards (id) ON DELETE CASCADE,
    worker  INTEGER NOT NULL,
    until   INTEGER NOT NULL,
    work    INTEGER NOT NULL DEFAULT 0,
    rose_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX leases_by_end ON leases (until);
CREATE INDEX leases_by_worker ON leases (worker);

CREATE TABLE workers (
    id      INTEGER PRIMARY KEY,
    name    TEXT NOT NULL,
    version TEXT NOT NULL,
    threads INTEGER NOT NULL,
    memory  INTEGER NOT NULL,
    -- The one search that a command's own workers serve.
    serves  INTEGER,
    seen_at INTEGER NOT NULL,
    until   INTEGER NOT NULL,
    slices  INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE barred (name TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- Each change to a search's state, in order, for audits.
CREATE TABLE log (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    -- Set for a slice that stands and can be run again.
    worker TEXT,
    entry  BLOB NOT NULL
) STRICT;
CREATE INDEX log_by_search ON log (search);

CREATE TABLE audits (
    slice   INTEGER PRIMARY KEY,
    search  INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    verdict TEXT CHECK (verdict IN ('confirmed', 'upheld', 'overruled', 'unsettled', 'voided')),
    first   TEXT NOT NULL,
    -- The worker whose replay differed, and what it reported.
    second  TEXT,
    dissent BLOB,
    -- A mismatch from before the latest audit.
    earlier INTEGER NOT NULL
) STRICT;
CREATE INDEX audits_by_search ON audits (search, verdict);

-- Workers that an audit showed to be wrong get no more of that search.
CREATE TABLE distrusted (
    search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    name   TEXT NOT NULL,
    PRIMARY KEY (search, name)
) STRICT, WITHOUT ROWID;

-- One verified solution for each symmetry class.
CREATE TABLE solutions (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The key of the widest problem that it solves.
    family   TEXT NOT NULL,
    -- Knights, or squares visited.
    size     INTEGER NOT NULL,
    traits   INTEGER NOT NULL,
    clusters INTEGER,
    members  INTEGER NOT NULL,
    -- xxh3 of `body`. It only finds candidates: the bytes decide.
    hash     INTEGER NOT NULL,
    method   TEXT NOT NULL,
    seed     TEXT,
    worker   TEXT NOT NULL,
    version  TEXT NOT NULL,
    found_at INTEGER NOT NULL,
    body     BLOB NOT NULL
) STRICT;
CREATE INDEX solutions_by_hash ON solutions (hash);
CREATE INDEX solutions_by_size ON solutions (family, traits, size);
CREATE INDEX solutions_by_clusters ON solutions (family, traits, clusters, size) WHERE clusters IS NOT NULL;

-- The solutions that each search has reported, heuristics aside.
CREATE TABLE search_solutions (
    search   INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    solution INTEGER NOT NULL,
    -- A bit for each member of a tour's class that was reported.
    members  INTEGER NOT NULL,
    PRIMARY KEY (search, solution)
) STRICT, WITHOUT ROWID;

-- When each search first reported a cover of each size.
CREATE TABLE improvements (
    search      INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    size        INTEGER NOT NULL,
    found_at    INTEGER NOT NULL,
    busy_micros INTEGER NOT NULL,
    PRIMARY KEY (search, size)
) STRICT, WITHOUT ROWID;

-- How many solutions there are of each sort, so that nothing has to count them.
CREATE TABLE solution_counts (
    family  TEXT NOT NULL,
    traits  INTEGER NOT NULL,
    size    INTEGER NOT NULL,
    classes INTEGER NOT NULL,
    PRIMARY KEY (family, traits, size)
) STRICT, WITHOUT ROWID;

CREATE TABLE best_solutions (
    problem  TEXT PRIMARY KEY,
    size     INTEGER NOT NULL,
    solution INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What each search has proved: no solution of the problem is smaller.
CREATE TABLE bounds (
    search      INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    problem     TEXT NOT NULL,
    lower_bound INTEGER NOT NULL,
    PRIMARY KEY (search, problem)
) STRICT, WITHOUT ROWID;
CREATE INDEX bounds_by_problem ON bounds (problem);

-- For each problem with a stored solution, a JSON object of what the views show of it.
CREATE TABLE labels (problem TEXT PRIMARY KEY, labels TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- A bound above a verified solution is refuted.
CREATE VIEW unrefuted_bounds AS
SELECT problem, lower_bound FROM bounds LEFT JOIN best_solutions USING (problem)
WHERE lower_bound <= coalesce(size, lower_bound);

-- Views for people who open the database themselves, as docs/sql.md describes.

CREATE VIEW shown_problems AS
WITH shown AS MATERIALIZED (
    SELECT problem, labels ->> 'family' AS family,
           CAST(labels ->> 'rows' AS INTEGER) AS rows, CAST(labels ->> 'cols' AS INTEGER) AS cols,
           labels ->> 'rule' AS rule, CAST(labels ->> 'torus' AS INTEGER) AS torus,
           labels -> 'bounded_by' AS bounded_by
    FROM labels)
SELECT * FROM shown WHERE family IS NOT NULL;

CREATE VIEW stored_solutions AS
SELECT id, shown.family, rows, cols, size, clusters, members AS class_size,
       traits & 1 > 0 AS half_turn, traits & 2 > 0 AS quarter_turn,
       traits & 4 > 0 AS mirror, traits & 8 > 0 AS diagonal,
       method, seed, worker, version,
       strftime('%Y-%m-%dT%H:%M:%SZ', found_at / 1000, 'unixepoch') AS found_at
FROM shown_problems AS shown JOIN solutions ON solutions.family = problem;

CREATE VIEW stored_covers AS
SELECT id, s.rows, s.cols, s.family = 'torus' AS torus, s.size AS knights,
       traits & 16 > 0 AS independent, traits & 32 > 0 AS total, s.clusters, class_size,
       half_turn, quarter_turn, mirror, diagonal,
       -- `body` has a bit for each square in reading order, lowest bit first.
       (WITH RECURSIVE squares (at) AS
            (SELECT 0 UNION ALL SELECT at + 1 FROM squares WHERE at + 1 < s.rows * s.cols)
        SELECT group_concat(
            iif(at > 0 AND at % s.cols = 0, '/', '') ||
            iif((instr('123456789ABCDEF', substr(hex(substr(body, at / 8 + 1, 1)), 2 - at % 8 / 4, 1))
                 >> at % 4) & 1, 'N', '.'), '')
        FROM squares) AS grid,
       s.method, s.seed, s.worker, s.version, s.found_at
FROM stored_solutions AS s JOIN solutions USING (id)
WHERE s.family IN ('cover', 'torus');

-- `body` has the start's row and column as 32 bits each, and then a move in each hexadecimal digit.
CREATE VIEW stored_tours AS
SELECT id, s.rows, s.cols, s.size AS squares, traits & 64 > 0 AS cycle, class_size,
       half_turn, quarter_turn, mirror, diagonal,
       1 + 256 * instr('123456789ABCDEF', substr(hex(substr(body, 3, 2)), 2, 1))
         + 16 * instr('123456789ABCDEF', substr(hex(substr(body, 3, 2)), 3, 1))
         + instr('123456789ABCDEF', substr(hex(substr(body, 3, 2)), 4, 1)) AS start_row,
       1 + 256 * instr('123456789ABCDEF', substr(hex(substr(body, 7, 2)), 2, 1))
         + 16 * instr('123456789ABCDEF', substr(hex(substr(body, 7, 2)), 3, 1))
         + instr('123456789ABCDEF', substr(hex(substr(body, 7, 2)), 4, 1)) AS start_col,
       rtrim(hex(substr(body, 9)), 'F') AS digits,
       s.method, s.seed, s.worker, s.version, s.found_at
FROM stored_solutions AS s JOIN solutions USING (id)
WHERE s.family = 'tour';

CREATE VIEW best_covers AS
SELECT *, knights = lower_bound AS optimal
FROM (SELECT rows, cols, rule, torus, solution AS id, size AS knights,
             round(1.0 * rows * cols / size, 3) AS density,
             (SELECT coalesce(max(lower_bound), 0) FROM unrefuted_bounds
              WHERE problem IN (SELECT value FROM json_each(bounded_by))) AS lower_bound
      FROM shown_problems JOIN best_solutions USING (problem));

CREATE VIEW search_results AS
SELECT id, kind, asked_rows AS rows, asked_cols AS cols, spec, stage AS state,
       -- The stored summary is as of when the search last stopped.
       iif(stage = 'open', NULL, json_extract(summary, '$.headline')) AS result,
       iif(stage = 'open', NULL, json_extract(summary, '$.fields')) AS figures,
       shards_done, work, busy_micros / 1e6 AS cpu_seconds,
       strftime('%Y-%m-%dT%H:%M:%SZ', created_at / 1000, 'unixepoch') AS created_at
FROM searches JOIN states ON search = id;

CREATE VIEW cover_history AS
SELECT search, size AS knights, busy_micros / 1e6 AS cpu_seconds,
       strftime('%Y-%m-%dT%H:%M:%SZ', found_at / 1000, 'unixepoch') AS found_at
FROM improvements;
