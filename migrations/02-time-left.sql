-- A detached search's --time, which runs only while workers are on the search.
ALTER TABLE searches ADD COLUMN millis_left INTEGER;
-- The moment up to which that time has been charged.
ALTER TABLE searches ADD COLUMN charged_at INTEGER NOT NULL DEFAULT 0;
