//! `cover`, `best` and `solutions`.

use serde_json::json;

use crate::support::Scratch;

#[test]
fn a_found_cover_is_printed_and_stored() {
    let scratch = Scratch::new();
    let found = scratch
        .run("cover 20")
        .exits(0)
        .says("new search 1")
        .says("published 62");
    assert_eq!(found.stdout.matches('N').count(), 62);
    assert_eq!(scratch.ok("best 20"), found.stdout);
    scratch
        .run("cover 20")
        .exits(0)
        .says("continuing search 1")
        .says("did not improve");
}

#[test]
fn a_published_optimum_is_not_our_proof() {
    let best = Scratch::new().json("cover 20 --method local --target 62");
    assert_eq!([&best["knights"], &best["published"]], [62, 62]);
    assert_eq!(
        (&best["optimal"], &best["state"]),
        (&json!(false), &json!("paused"))
    );
    assert!(best["lower_bound"].as_u64().unwrap() < 62);
}

#[test]
fn every_method_reaches_the_published_size_under_every_rule() {
    for method in ["auto", "rubin", "local"] {
        // OEIS A006075, A342576, A261752 and A279407.
        for (rules, size) in [
            ("", 10),
            ("--rule independent", 13),
            ("--rule total", 10),
            ("--torus", 9),
        ] {
            let best = Scratch::new().json(&format!(
                "cover 7 --method {method} {rules} --target {size}"
            ));
            assert_eq!(best["knights"], size, "{method} {rules}");
        }
    }
}

#[test]
fn a_board_and_its_transpose_are_one_search_printed_as_asked() {
    let scratch = Scratch::new();
    let (wide, tall) = (scratch.json("cover 6x9"), scratch.json("cover 9x6"));
    assert_eq!(wide["search"], tall["search"]);
    assert_eq!(
        [&wide, &tall].map(|best| best["grid"].as_array().unwrap().len()),
        [6, 9]
    );
    assert_eq!(scratch.ok("best 9X6").lines().count(), 9);
}

#[test]
fn a_mirror_stays_left_to_right_on_a_tall_board() {
    let grid = Scratch::new().ok("cover 9x6 --method local --symmetry mirror --target 14");
    assert_eq!(grid.lines().count(), 9);
    assert!(
        grid.lines().all(|row| row.chars().eq(row.chars().rev())),
        "{grid}"
    );
}

#[test]
fn the_eight_images_of_a_cover_are_stored_once() {
    let scratch = Scratch::new();
    let mut grid: Vec<Vec<u8>> = scratch
        .ok("cover 11 --method local --target 21")
        .lines()
        .map(Into::into)
        .collect();
    let stored = scratch.json("solutions 11 --knights 21");
    assert_eq!(stored[0]["class_size"], 8);
    for image in 0..8 {
        match image % 2 {
            0 => grid.reverse(),
            _ => {
                grid = (0..11)
                    .map(|col| grid.iter().map(|row| row[col]).collect())
                    .collect()
            }
        }
        let imported = scratch.pipe(grid.join(&b'\n'), "import -").exits(0);
        assert_eq!(imported.stdout, "0 new, 1 known, 0 invalid\n", "{image}");
    }
    assert_eq!(scratch.json("solutions 11 --knights 21"), stored);
}

#[test]
fn a_search_starts_from_a_file() {
    let scratch = Scratch::new();
    scratch.ok("cover 24 --target 88 -o start.txt");
    let best = scratch.json("cover 24 --method local --from start.txt --target 88 --db other.db");
    assert_eq!(best["knights"], 88);
    scratch
        .run("cover 25 --from start.txt")
        .exits(2)
        .says("start.txt");
}

#[test]
fn a_range_prints_a_table() {
    let scratch = Scratch::new();
    let sizes: Vec<_> = scratch
        .json("cover 4..8:2")
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row["knights"].clone())
        .collect();
    assert_eq!(sizes, [4, 8, 12]);
    assert_eq!(
        scratch.ok("best --csv").lines().nth(3).unwrap(),
        "8x8,plain,no,12,12,proved optimal,12,0,5.333,agrees"
    );
}

#[test]
fn a_target_that_is_missed_or_impossible_sets_the_status() {
    let scratch = Scratch::new();
    scratch.run("cover 40 --target 210 --time 200ms").exits(4);
    scratch
        .run("cover 40 --target 100")
        .exits(1)
        .says("proved impossible");
    scratch
        .run("cover 8 --target 11")
        .exits(1)
        .says("proved impossible: there is no cover of at most 11 knights");
}

#[test]
fn rubins_search_shows_each_depth() {
    let scratch = Scratch::new();
    scratch.ok("cover 12 --method rubin --target 24");
    let detail = scratch.ok("searches 1");
    assert!(
        detail
            .lines()
            .any(|line| ["depth", "positions", "duplicates", "cutoff"]
                .iter()
                .all(|word| line.contains(word))),
        "{detail}"
    );
}

#[test]
fn a_symmetric_cover_is_not_the_boards_result_and_outlives_its_search() {
    let scratch = Scratch::new();
    scratch.ok("cover 11");
    let ran = scratch.run("cover 11 --symmetry quarter-turn --target 24 --json");
    let ran = ran.exits(0).says("11x11: 21 knights, proved optimal");
    assert_eq!(
        ran.says("its symmetry: 24 knights found").json()["symmetric"],
        true
    );
    scratch.ok("forget 2");
    let kept = scratch.json("solutions 11 --knights 24 --symmetry quarter-turn");
    assert_eq!(kept.as_array().unwrap().len(), 1);
}

#[test]
fn holes_that_are_drawn_beside_fixed_knights_count() {
    let scratch = Scratch::new();
    scratch.write("both", "#....#\n......\n..N...\n......\n......\n#....#\n");
    assert_eq!(scratch.json("cover 6 --fixed both")["knights"], 4);
}
