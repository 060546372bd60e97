-- A problem is its key, such as 'cover 8x8 torus total'. Only the views look at what it is, through
-- the labels that the program supplies. Searches get two versions, and keep their certificates.

DROP VIEW stored_covers;
DROP VIEW stored_tours;
DROP VIEW stored_solutions;
DROP VIEW best_covers;
DROP VIEW unrefuted_bounds;

ALTER TABLE searches RENAME COLUMN version TO kernel;
ALTER TABLE searches ADD COLUMN format INTEGER NOT NULL DEFAULT 1;
-- Log entries up to this one are from earlier kernels. A rebuild starts from the next.
ALTER TABLE searches ADD COLUMN old_log INTEGER NOT NULL DEFAULT 0;
ALTER TABLE searches RENAME COLUMN harvest_size TO solution_size;
ALTER TABLE searches RENAME COLUMN harvest_classes TO solution_classes;
ALTER TABLE searches RENAME COLUMN harvest_members TO solution_members;
ALTER TABLE searches RENAME COLUMN harvest_distinct TO solution_distinct;
ALTER TABLE attendants RENAME TO watchers;
ALTER TABLE finds RENAME TO search_solutions;

-- A finished search's certificate: JSON, and then its checksum.
CREATE TABLE certificates (
    search      INTEGER PRIMARY KEY REFERENCES searches ON DELETE CASCADE,
    certificate BLOB NOT NULL
) STRICT;

ALTER TABLE solutions RENAME TO old_solutions;
ALTER TABLE bounds RENAME TO old_bounds;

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

UPDATE sqlite_sequence SET name = 'solutions' WHERE name = 'old_solutions';
INSERT INTO solutions
SELECT id, format(iif(family = 'torus', 'cover %dx%d torus', family || ' %dx%d'), rows, cols),
       size, traits, clusters, members, hash, method, seed, worker, version, found_at, body
FROM old_solutions;

INSERT INTO solution_counts
SELECT format(iif(family = 'torus', 'cover %dx%d torus', family || ' %dx%d'), rows, cols), traits, size, classes
FROM shelves;

INSERT INTO bounds
SELECT search, format('cover %dx%d', rows, cols) || iif(torus, ' torus', '') || iif(rule = 'plain', '', ' ' || rule),
       lower_bound
FROM old_bounds;

CREATE TABLE keyed_bests AS
SELECT *, plain || iif(rule = 'plain', '', ' ' || rule) AS problem
FROM (SELECT *, format('cover %dx%d', rows, cols) || iif(torus, ' torus', '') AS plain FROM bests);

INSERT INTO best_solutions SELECT problem, size, solution FROM keyed_bests;

INSERT INTO labels
SELECT problem, json_object('family', iif(torus, 'torus', 'cover'), 'rows', rows, 'cols', cols,
    'rule', rule, 'torus', json(iif(torus, 'true', 'false')),
    'bounded_by', json(iif(rule = 'plain', json_array(problem), json_array(problem, plain))))
FROM keyed_bests
UNION
SELECT format('tour %dx%d', rows, cols), json_object('family', 'tour', 'rows', rows, 'cols', cols)
FROM shelves WHERE family = 'tour';

DROP TABLE keyed_bests;
DROP TABLE old_solutions;
DROP TABLE old_bounds;
DROP TABLE shelves;
DROP TABLE bests;

CREATE INDEX solutions_by_hash ON solutions (hash);
CREATE INDEX solutions_by_size ON solutions (family, traits, size);
CREATE INDEX solutions_by_clusters ON solutions (family, traits, clusters, size) WHERE clusters IS NOT NULL;

-- A bound above a verified solution is refuted.
CREATE VIEW unrefuted_bounds AS
SELECT problem, lower_bound FROM bounds LEFT JOIN best_solutions USING (problem)
WHERE lower_bound <= coalesce(size, lower_bound);

-- Views for people who open the database themselves. docs/sql.md describes them. Their names and
-- columns stay, whatever becomes of the tables.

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
