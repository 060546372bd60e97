//! The boards, and a page for each: its best cover, a gallery and its searches.

use std::collections::BTreeMap;

use axum::extract::{Path, Query, State};
use knights_board::{Board, CoverProblem, Problem, Rule};
use knights_catalogue::DecodedSolution;
use knights_coordinator::{Coordinator, Transaction};
use knights_model::{Cursor, Filter, SearchId, Selection};
use maud::{Markup, html};
use serde::Deserialize;

use super::{
    Result, covers,
    layout::{Page, board_name, choices, empty, facts, grouped, problem_name, rules_query, table},
    read,
    searches::{Searches, list},
    solution,
};

const GALLERY: u32 = 12;

/// Which solutions a board's page shows.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct BoardQuery {
    rule: Rule,
    torus: bool,
    tours: Option<bool>,
    knights: Option<u32>,
    /// Fewest clusters first.
    elegant: bool,
    /// The gallery goes on after this solution.
    after: Option<i64>,
    /// The list of searches goes on before this one.
    searches: Option<SearchId>,
}

impl BoardQuery {
    fn is_tours(self) -> bool {
        self.tours == Some(true)
    }

    fn link(self) -> String {
        let mut link = if self.is_tours() {
            "?tours=true".into()
        } else {
            format!("?tours=false&{}", rules_query(self.rule, self.torus))
        };
        link.extend(self.knights.map(|knights| format!("&knights={knights}")));
        link.extend(self.elegant.then_some("&elegant=true"));
        link.extend(self.after.map(|id| format!("&after={id}")));
        link
    }

    /// The stored solutions of `board` that it shows, of any size.
    fn filter(self, board: Board) -> Filter {
        let (rule, torus) = (self.rule, self.torus);
        if self.is_tours() {
            return Filter::family(&Problem::tours(board));
        }
        let problem = Problem::Covers(CoverProblem { board, rule, torus });
        Filter {
            with_traits: rule.traits(),
            ..Filter::family(&problem)
        }
    }

    /// How many classes of those there are of each size.
    fn sizes(self, tx: Transaction, board: Board) -> Result<BTreeMap<u32, u64>> {
        let (filter, mut sizes) = (self.filter(board), BTreeMap::new());
        for count in tx.solution_counts(Some(&filter.family))? {
            if count.traits & filter.with_traits == filter.with_traits {
                *sizes.entry(count.size).or_default() += count.classes;
            }
        }
        Ok(sizes)
    }

    /// The first page of the same solutions.
    fn rewound(self) -> Self {
        Self {
            after: None,
            ..self
        }
    }
}

pub async fn index(State(coordinator): State<Coordinator>) -> Result<Page> {
    let mut boards = BTreeMap::<Board, [u64; 3]>::new();
    for count in read(coordinator, |tx| Ok(tx.solution_counts(None)?)).await? {
        let family = count.family.parse()?;
        let column = match family {
            Problem::Covers(problem) => usize::from(problem.torus),
            Problem::Tours { .. } => 2,
        };
        boards.entry(family.board()).or_default()[column] += count.classes;
    }
    let rows = html! {
        @for (board, counts) in &boards {
            tr {
                td { a href={ "/boards/" (board) } { (board_name(*board)) } }
                @for (count, query) in counts.iter().zip(["tours=false", "torus=true", "tours=true"]) {
                    td.number { @if *count > 0 { a href={ "/boards/" (board) "?" (query) } { (grouped(count)) } } }
                }
            }
        }
    };
    let body = html! {
        @if boards.is_empty() {
            (empty("No solution is stored. Find one with", "knights cover 12"))
        } @else {
            p.lead { "The stored solutions, one for each symmetry class." }
            .slim { (table(&["Board", "#Covers", "#Torus covers", "#Tours"], rows)) }
        }
    };
    Ok(Page::new("Boards", "/boards", body))
}

pub async fn page(
    State(coordinator): State<Coordinator>,
    Path(board): Path<Board>,
    Query(mut choice): Query<BoardQuery>,
) -> Result<Page> {
    read(coordinator, move |tx| {
        let is_stocked = |choice: BoardQuery| !choice.sizes(tx, board).is_ok_and(|sizes| sizes.is_empty());
        let tabs = tabs();
        if choice.tours.is_none() && !choice.torus && choice.rule == Rule::Plain && !is_stocked(choice) {
            choice = tabs.iter().map(|(_, tab)| *tab).find(|&tab| is_stocked(tab)).unwrap_or(choice);
        }
        let whole = BoardQuery { knights: None, elegant: false, ..choice.rewound() }.link();
        let offered = tabs.iter().filter(|(_, tab)| tab.link() == whole || is_stocked(*tab));
        let searches = Searches::select(tx, Selection::Board(board.canonical()), choice.searches)?;
        let body = html! {
            (choices(offered.map(|(name, tab)| (name.as_str(), tab.link(), tab.link() == whole))))
            @if is_stocked(choice) {
                @if !choice.is_tours() { (best(tx, CoverProblem { board, rule: choice.rule, torus: choice.torus })?) }
                (gallery(tx, board, choice)?)
            } @else if choice.is_tours() {
                (empty("No tour is stored. Add one with", &format!("knights tour {board} | knights import -")))
            } @else {
                (empty("No such cover is stored. Searches start with", &format!("knights cover {board}")))
            }
            @if !searches.shown.is_empty() { h2 { "Searches" } (list(&searches.shown)) (searches.more("searches")) }
        };
        Ok(Page::new(format!("The {} board", board_name(board)), "/boards", body))
    })
    .await
}

fn tabs() -> Vec<(String, BoardQuery)> {
    let mut tabs = Vec::new();
    for (torus, noun) in [(false, "covers"), (true, "torus covers")] {
        for rule in Rule::ALL {
            let name = if rule == Rule::Plain {
                noun.into()
            } else {
                format!("{rule} {noun}")
            };
            tabs.push((
                name,
                BoardQuery {
                    rule,
                    torus,
                    ..BoardQuery::default()
                },
            ));
        }
    }
    tabs.push((
        "tours".into(),
        BoardQuery {
            tours: Some(true),
            ..BoardQuery::default()
        },
    ));
    tabs
}

fn best(tx: Transaction, problem: CoverProblem) -> Result<Markup> {
    let (known, Some(id)) = covers::known(tx, problem)? else {
        return Ok(html! {});
    };
    let entry = solution::entry(tx, problem.board, id, problem.rule)?;
    let published = known.published.map(|published| {
        format!(
            "{} ({}{})",
            published.knights,
            published.source,
            if published.optimal {
                ", as optimal"
            } else {
                ""
            }
        )
    });
    let heading = html! {
        h2 { "Best: " (entry.size) " knights on " (problem_name(problem)) }
        p { (covers::claim(&known)) }
        (facts([
            ("proved lower bound", Some(known.lower_bound).filter(|&bound| bound > 0).map(grouped).unwrap_or_default()),
            ("published", published.unwrap_or_default()),
            ("density", format!("{:.3}", known.density().unwrap_or_default())),
        ]))
    };
    Ok(solution::exhibit(&entry, heading))
}

fn gallery(tx: Transaction, board: Board, choice: BoardQuery) -> Result<Markup> {
    let by_clusters = choice.elegant && !choice.is_tours();
    let last_shown = choice.after.map_or(Ok(None), |id| tx.solution(id))?;
    let after = last_shown.map(|last| Cursor {
        clusters: last.class.clusters.filter(|_| by_clusters).unwrap_or(0),
        size: last.class.size,
        id: last.id,
    });
    let filter = Filter {
        size: choice.knights,
        by_clusters,
        ..choice.filter(board)
    };
    let (solutions, next) = tx.solutions(&filter, after.unwrap_or_default(), GALLERY)?;
    let sizes = choice.sizes(tx, board)?;
    let smallest = sizes
        .iter()
        .take(6)
        .map(|(&size, &classes)| (format!("{size} knights ({})", grouped(classes)), Some(size)));
    let filters: Vec<_> = [("any size".into(), None)]
        .into_iter()
        .chain(smallest)
        .collect();
    let filter = |knights| {
        BoardQuery {
            knights,
            ..choice.rewound()
        }
        .link()
    };
    let order = |(name, elegant)| {
        (
            name,
            BoardQuery {
                elegant,
                ..choice.rewound()
            }
            .link(),
            elegant == choice.elegant,
        )
    };
    Ok(html! {
        h2 { (grouped(sizes.values().sum::<u64>())) " stored, up to symmetry" }
        @if !choice.is_tours() {
            (choices([("fewest knights first", false), ("fewest clusters first", true)].map(order)))
            (choices(filters.iter().map(|(name, size)| (name.as_str(), filter(*size), *size == choice.knights))))
        }
        .gallery {
            @for solution in solutions { (solution::thumbnail(&DecodedSolution::decode(solution, board, choice.rule)?)) }
        }
        p.pager {
            @if choice.after.is_some() { a href=(choice.rewound().link()) { "← First page" } }
            @if let Some(next) = next { a href=(BoardQuery { after: Some(next.id), ..choice }.link()) { "Next page →" } }
        }
    })
}
