use crate::support::Scratch;

#[test]
fn manuals_and_completions_know_the_options() {
    let scratch = Scratch::new();
    scratch.ok("manuals share");
    for file in [
        "man/man1/knights-coordinator.1",
        "bash-completion/completions/knights.bash",
        "fish/vendor_completions.d/knights.fish",
        "zsh/site-functions/_knights",
    ] {
        let text = String::from_utf8(scratch.read(&format!("share/{file}"))).unwrap();
        assert!(text.contains("advertise"), "{file}");
    }
}

#[test]
fn a_manual_never_lands_on_a_database() {
    let scratch = Scratch::new();
    scratch.ok("manuals share");
    scratch.write("share/man/man1/knights.1", "SQLite format 3\0");
    scratch.run("manuals share").exits(2).says("a database");
    assert_eq!(
        scratch.read("share/man/man1/knights.1"),
        b"SQLite format 3\0"
    );
}
