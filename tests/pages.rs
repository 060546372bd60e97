//! What the dashboard's pages say, and whether it works as shown.

use std::{collections::BTreeSet, process::Command};

use crate::{
    http::Dashboard,
    support::{OWNER, Process, Scratch, wait_until},
};

const SERVE: &str = "--dashboard 127.0.0.1:0";

/// The texts between each `start` and the `end` that follows it.
fn between<'a>(page: &'a str, start: &str, end: &str) -> Vec<&'a str> {
    let rests = page.split(start).skip(1);
    rests.map(|rest| rest.split(end).next().unwrap()).collect()
}

fn commands(page: &str) -> Vec<&str> {
    between(page, "<code class=\"command\">", "</code>")
}

fn fact<'a>(page: &'a str, name: &str) -> &'a str {
    between(page, &format!("<dt>{name}</dt><dd>"), "</dd>")
        .first()
        .unwrap_or(&"")
}

/// Runs a command in a shell, in another folder and with another default database.
fn follow(command: &str) {
    let elsewhere = Scratch::new();
    let line = format!("set -eo pipefail; knights() {{ \"$KNIGHTS\" \"$@\"; }}; {command}");
    let mut shell = Command::new("bash");
    shell.args(["-c", &line]).current_dir(elsewhere.path(""));
    shell
        .env("KNIGHTS", env!("CARGO_BIN_EXE_knights"))
        .env("KNIGHTS_DB", "other.db");
    Process::start(&mut shell).finish().exits(0);
    assert!(!elsewhere.path("other.db").exists(), "{command}");
}

#[test]
fn every_hint_works_as_shown() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator(SERVE);
    let dashboard = Dashboard::of(&scratch);
    let paths = [
        "/",
        "/covers",
        "/counts",
        "/boards",
        "/workers",
        "/boards/9x7?rule=total&torus=true",
        "/boards/6?tours=true",
        "/boards/5?tours=true",
    ];
    for page in paths.map(|path| dashboard.page(path)) {
        let (workers, others): (Vec<_>, Vec<_>) = commands(&page)
            .into_iter()
            .partition(|it| it.starts_with("knights worker"));
        assert_eq!(workers.is_empty(), page.contains("knights tour "), "{page}");
        others.into_iter().for_each(follow);
    }
    let listed = scratch.ok(&format!("searches --csv {OWNER}"));
    for asked in ["30x30", "20x20", "count", "bound", "estimate", "trials"] {
        assert!(listed.contains(asked), "{asked} in {listed}");
    }
    let torus = listed.lines().find(|line| line.contains("9x7")).unwrap();
    assert!(
        torus.contains("total") && torus.contains("torus"),
        "{torus}"
    );
    assert!(dashboard.page("/boards/5").contains("1 stored"));
    for path in ["/boards/4?tours=true", "/boards/3?rule=total"] {
        assert!(commands(&dashboard.page(path)).is_empty(), "{path}");
    }
}

#[test]
fn a_search_with_a_time_has_a_plot_a_countdown_and_a_reason_to_pause() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator(SERVE);
    let dashboard = Dashboard::of(&scratch);
    scratch
        .pipe(vec!["N".repeat(60); 60].join("\n"), "import -")
        .exits(0);
    scratch.ok(&format!("cover 60 --detach --time 3m {OWNER}"));
    let page = dashboard.page("/searches/1");
    assert!(
        page.contains("class=\"plot\"") && page.contains("best stored 3,600"),
        "{page}"
    );
    assert_eq!(fact(&page, "time left"), "3 min 0 s on a worker");
    scratch.ok(&format!("pause 1 {OWNER}"));
    assert!(
        dashboard
            .page("/searches/1")
            .contains("its owner paused it")
    );

    scratch.ok(&format!("resume 1 --time 200ms {OWNER}"));
    let _worker = scratch.worker("");
    wait_until("the time is up", || {
        dashboard.page("/").contains("its time is up")
    });
    follow(commands(&dashboard.page("/searches/1"))[0]);
    assert!(fact(&dashboard.page("/searches/1"), "time left").starts_with("about "));
}

#[test]
fn searches_that_take_turns_on_a_worker_show_steady_shares() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator(SERVE);
    let dashboard = Dashboard::of(&scratch);
    scratch.ok(&format!(
        "cover 40 --method local --detach --time 40m {OWNER}"
    ));
    scratch.ok(&format!(
        "cover 41 --method local --detach --time 1h --priority 3 {OWNER}"
    ));
    let _worker = scratch.worker("");
    wait_until("both have run", || {
        scratch.shards_done(1).min(scratch.shards_done(2)) > 0
    });
    for _ in 0..10 {
        for (id, share, left) in [(1, "0.25", "about 2 h"), (2, "0.75", "about 1 h")] {
            let page = dashboard.page(&format!("/searches/{id}"));
            assert_eq!(fact(&page, "share of threads"), share);
            assert!(fact(&page, "rate").ends_with("units/s"), "{page}");
            assert!(fact(&page, "time left").starts_with(left), "{page}");
        }
    }
}

#[test]
fn a_gallery_shows_each_solution_on_one_numbered_page_and_keeps_holes_apart() {
    let scratch = Scratch::new();
    scratch.ok("cover 6 --method exact --all");
    scratch
        .pipe(
            "1 4 7 10\n12 9 2 5\n3 6 11 8\n\n1 4 7 #\n6 # 2 #\n3 8 5 #\n",
            "import -",
        )
        .exits(0);
    let _coordinator = scratch.coordinator(SERVE);
    let dashboard = Dashboard::of(&scratch);
    let ids = |page: &str| -> Vec<String> {
        between(page, "id=\"solution-", "\"")
            .into_iter()
            .map(String::from)
            .collect()
    };
    for order in ["knights=8", "knights=8&elegant=true"] {
        let pages = [1, 2].map(|page| dashboard.page(&format!("/boards/6?{order}&page={page}")));
        let shown: Vec<_> = pages.iter().flat_map(|page| ids(page)).collect();
        assert_eq!((shown.len(), BTreeSet::from_iter(&shown).len()), (23, 23));
        assert!(pages[0].contains("Best: ") && !pages[0].contains("Previous"));
        assert!(
            pages[1].contains("Page 2 of 2")
                && pages[1].contains("Previous")
                && !pages[1].contains("Best: ")
        );
        assert_eq!(
            dashboard.page(&format!("/boards/6?{order}&page=99")),
            pages[1].replace("page=2", "page=99")
        );
    }
    let [whole, holed] =
        ["", "&holes=true"].map(|query| dashboard.page(&format!("/boards/3x4?tours=true{query}")));
    assert!(
        ids(&whole).len() == 1 && !whole.contains("4 holes"),
        "{whole}"
    );
    assert!(
        ids(&holed).len() == 1 && holed.contains("with 4 holes"),
        "{holed}"
    );
}

#[test]
fn an_odd_address_gets_a_page_and_a_link_keeps_its_parameters() {
    let scratch = Scratch::new();
    let _coordinator = scratch.coordinator(SERVE);
    let dashboard = Dashboard::of(&scratch);
    for (path, status) in [
        ("/searches/abc", 404),
        ("/boards/0x0", 404),
        ("/boards/8/x/svg", 404),
        ("/boards/8?page=x", 400),
        ("/counts?utm_source=mail", 200),
        ("/covers?only=what", 200),
    ] {
        let reply = dashboard.get(path);
        assert!(
            reply.status == status && reply.body.contains("<nav>"),
            "{path}: {reply:?}"
        );
    }
    let welcome = dashboard.get(&format!(
        "/boards/8?rule=total&token={}&torus=true",
        dashboard.token
    ));
    assert!(
        welcome.head.contains("/boards/8?rule=total&torus=true\r"),
        "{welcome:?}"
    );
}

#[test]
fn every_download_that_is_offered_works() {
    let scratch = Scratch::new();
    scratch.ok("cover 8 --torus --target 8");
    let id = scratch.json("solutions 8 --torus")[0]["id"].clone();
    scratch
        .pipe(scratch.ok("tour 100x6 --format digits"), "import -")
        .exits(0);
    let _coordinator = scratch.coordinator(SERVE);
    let dashboard = Dashboard::of(&scratch);
    for format in ["grid", "csv", "squares", "fen", "pace", "json"] {
        let verdict = scratch.pipe(
            dashboard.page(&format!("/boards/8/{id}/{format}")),
            "check -",
        );
        assert!(verdict.exits(0).stdout.contains("torus"), "{format}");
    }
    // A hundred rows are more than a melody's range, and six are not.
    let id = scratch.json("solutions 100x6 --tours")[0]["id"].clone();
    for (board, has_sound) in [("100x6", false), ("6x100", true)] {
        let page = dashboard.page(&format!("/boards/{board}/{id}"));
        assert_eq!(
            [page.contains("/midi"), page.contains("/wav")],
            [has_sound; 2],
            "{page}"
        );
        let status = dashboard.get(&format!("/boards/{board}/{id}/midi")).status;
        assert_eq!(status == 200, has_sound);
    }
}
