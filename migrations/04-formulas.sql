-- What a search has proved for all sizes at once. `series` is a problem's key with * for its size.
-- On m×n, no solution is smaller than (per_square·mn + per_line·(m + n) + constant) / divisor.
CREATE TABLE formulas (
    search     INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    series     TEXT NOT NULL,
    least_side INTEGER NOT NULL,
    per_square INTEGER NOT NULL,
    per_line   INTEGER NOT NULL,
    constant   INTEGER NOT NULL,
    divisor    INTEGER NOT NULL
) STRICT;

DROP VIEW best_covers;
CREATE VIEW best_covers AS
SELECT *, knights = lower_bound AS optimal
FROM (SELECT rows, cols, rule, torus, solution AS id, size AS knights,
             round(1.0 * rows * cols / size, 3) AS density,
             max((SELECT coalesce(max(lower_bound), 0) FROM unrefuted_bounds
                  WHERE problem IN (SELECT value FROM json_each(bounded_by))),
                 (SELECT coalesce(max(bound), 0)
                  FROM (SELECT (per_square * rows * cols + per_line * (rows + cols) + constant + divisor - 1)
                               / divisor AS bound
                        FROM formulas
                        WHERE least_side <= min(rows, cols)
                          AND replace(series, '*', rows || 'x' || cols) IN (SELECT value FROM json_each(bounded_by)))
                  WHERE bound <= size)) AS lower_bound
      FROM shown_problems JOIN best_solutions USING (problem));
