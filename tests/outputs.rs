//! What commands must not overwrite, and must not open.

use std::os::unix::fs::symlink;

use crate::support::{Scratch, wait_until};

const PROOF: &str = "cover 8 --method exact";

#[test]
fn no_output_lands_on_a_database_its_side_files_or_an_access_file() {
    let scratch = Scratch::new();
    scratch.ok("cover 8");
    scratch.ok("cover 9 --db other.sqlite");
    let _coordinator = scratch.coordinator("");
    symlink("k.db", scratch.path("link")).unwrap();
    symlink("other.sqlite-wal", scratch.path("dangling")).unwrap();
    symlink(".", scratch.path("here")).unwrap();
    std::fs::hard_link(scratch.path("k.db-wal"), scratch.path("hard")).unwrap();
    scratch.write("copied.json", scratch.read("k.worker.json"));
    let kept = [
        "other.sqlite",
        "k.owner.json",
        "k.secrets.json",
        "copied.json",
    ];
    let before = kept.map(|name| scratch.read(name));
    let own = ["k.db", "k.db-wal", "k.db-shm", "k.db-journal", "here/k.db"];
    let indirect = ["link", "dangling", "hard", "other.sqlite.worker.json"];
    for name in [&kept[..], &own, &indirect].concat() {
        for command in [
            &format!("{PROOF} --certificate"),
            "tour 6 --format grid -o",
            "export",
        ] {
            let ran = scratch.run(&format!("{command} {name}"));
            ran.exits(2).says("that is the place of");
        }
    }
    scratch.run("backup k.db-journal").exits(2);
    scratch.run("graph 6 --format lp --db new -o new").exits(2);
    assert_eq!(kept.map(|name| scratch.read(name)), before);
    assert_eq!(scratch.json("best 8")["knights"], 12);
}

#[test]
fn two_outputs_never_share_a_file() {
    let scratch = Scratch::new();
    symlink("s.json", scratch.path("link.json")).unwrap();
    for name in ["s.json", "./s.json", "link.json"] {
        let ran = scratch.run(&format!("{PROOF} --certificate s.json -o {name}"));
        ran.exits(2).says("another output");
    }
    let redirected = std::fs::File::create(scratch.path("s.json")).unwrap();
    let mut command = scratch.command(&format!("{PROOF} --certificate s.json"));
    let ran = command.stdout(redirected).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));

    scratch.ok(&format!(
        "{PROOF} --certificate link.json -o /dev/null --format grid"
    ));
    assert!(scratch.path("link.json").is_symlink());
    scratch.ok("check s.json");
    assert!(
        scratch
            .ok("best 8 -o /dev/stdout --format grid")
            .contains('N')
    );
}

#[test]
fn a_weaker_certificate_or_cover_replaces_no_stronger_one() {
    let scratch = Scratch::new();
    let proof = "cover 11 --method exact --certificate p.json";
    scratch.ok(&format!("{proof} -o c.txt"));
    scratch.ok(&format!("{proof} --all -o c.txt"));
    let before = ["p.json", "c.txt"].map(|name| scratch.read(name));
    scratch.write("full.txt", "NNNNNNNNNNN\n".repeat(11));
    scratch.write("gaps.txt", "N..........\n".repeat(11));
    for weaker in [
        &format!("{proof} --db fresh.db --target 40"),
        "best 11 -o p.json",
        "convert full.txt -o c.txt",
        "convert gaps.txt -o c.txt",
    ] {
        scratch.run(weaker).exits(2).says("is left as it was");
    }
    assert_eq!(["p.json", "c.txt"].map(|name| scratch.read(name)), before);

    // Another question's answer is neither weaker nor stronger.
    scratch.ok("convert full.txt --rule total -o c.txt");
    scratch.ok(&format!("{PROOF} --certificate p.json -o c.txt"));
    assert_eq!(scratch.json("check p.json")["lower_bound"], 12);
}

#[test]
fn an_export_replaces_only_a_file_whose_solutions_it_holds() {
    let scratch = Scratch::new();
    scratch.ok("count 6 --keep");
    scratch.ok("export all");
    scratch.ok("export all");
    let before = scratch.read("all/tours-6x6.jsonl");
    for board in [6, 8] {
        let tour = scratch.ok(&format!("tour {board}"));
        scratch.pipe(tour, "import - --db small.db").exits(0);
    }
    let ran = scratch.run("export all --db small.db");
    ran.exits(2).says("tours-6x6.jsonl is left as it was");
    assert_eq!(scratch.read("all/tours-6x6.jsonl"), before);
    assert!(scratch.path("all/tours-8x8.jsonl").exists());
    scratch.ok("import all --db small.db");
    assert_eq!(scratch.json("export all --db small.db")["solutions"], 1246);
}

#[test]
fn importing_the_databases_own_folder_loses_nothing() {
    let scratch = Scratch::new();
    scratch.ok("cover 8 --db other.db -o a.txt");
    let tour = scratch.ok("tour 6");
    symlink("k.db-shm", scratch.path("link.jsonl")).unwrap();
    let pipe = scratch.path(".pipe");
    nix::unistd::mkfifo(&pipe, nix::sys::stat::Mode::S_IRWXU).unwrap();
    let import = scratch.spawn("import . k.db .pipe");
    wait_until("the folder is read", || {
        import.stderr().contains("\nk.db: skipped")
    });
    // If the import had dropped its locks, this would take itself for the last, and delete the WAL.
    scratch.ok("searches");
    assert!(scratch.path("k.db-wal").exists());
    std::fs::write(pipe, tour).unwrap();
    assert_eq!(
        import.finish().exits(0).stdout,
        "2 new, 0 known, 0 invalid\n"
    );
    assert_eq!(scratch.json("export all")["solutions"], 2);
    let ran = scratch.run("cover 8 --from k.db");
    ran.exits(2).says("this command's database");
}

#[test]
fn a_start_is_said_to_be_only_a_start() {
    let scratch = Scratch::new();
    scratch.write("corners.txt", "a1 h8");
    for method in ["auto", "exact"] {
        let ran = scratch.run(&format!("cover 8 --method {method} --from corners.txt"));
        ran.exits(0).says("--from is only a start");
    }
    // These squares are a move apart, as a tour's are.
    scratch.pipe("a1 b3 c5", "cover 8 --from -").exits(0);
    scratch
        .pipe(scratch.ok("tour 8"), "cover 8 --from -")
        .exits(2)
        .says("holds a tour");
}
