//! A search is credited only with what it found.

use crate::support::{Scratch, wait_until};

fn with_a_record() -> Scratch {
    let scratch = Scratch::new();
    let record = include_str!("../records/plain/028.txt");
    scratch.pipe(record, "import -").exits(0);
    scratch
}

fn result(scratch: &Scratch, command: &str) -> String {
    let answer = scratch.run(&format!("{command} --threads 1 --json")).json();
    answer["result"].as_str().unwrap().into()
}

#[test]
fn no_method_is_said_to_have_found_an_imported_cover() {
    let scratch = with_a_record();
    for method in ["auto", "local", "rubin", "exact"] {
        let mut said = String::new();
        wait_until("it has met the cover", || {
            said = result(
                &scratch,
                &format!("cover 28 --method {method} --time 300ms"),
            );
            said.contains("118")
        });
        assert!(said.contains("118 knights in a stored cover"), "{said}");
    }
    let database = rusqlite::Connection::open(scratch.path("k.db")).unwrap();
    let query = "SELECT count(*) FROM cover_history WHERE knights = 118";
    assert_eq!(database.query_row(query, [], |row| row.get(0)), Ok(0));
}

#[test]
fn the_recursion_shows_its_own_cover_beside_a_better_stored_one() {
    let scratch = with_a_record();
    wait_until("it has a cover", || {
        result(&scratch, "cover 28 --method rubin --time 300ms")
            .contains(" knights found; 118 knights in a stored cover")
    });
}
