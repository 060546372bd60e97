//! Drives a kind in memory, for its tests: shards run in random order on random budgets, and
//! every replayable slice is run twice.

use knights_board::Problem;
use knights_model::{Best, SolutionId, SolutionTotals};
use std::collections::{BTreeMap, BTreeSet};

use knights_board::{Budget, Cover, CoverClass, Tour, TourClass};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::Value;

use crate::{
    Answer, AnyKind, EncodedOutcome, EncodedReport, Facts, Kind, Memos, Slice, Status,
    StoredCovers, Submission, Summary, Warm,
};

/// How to cut a search into slices.
#[derive(Clone, Copy)]
pub struct Slicing {
    pub seed: u64,
    /// The most units that a slice gets.
    pub units: u64,
    pub memory: u64,
    /// Where to give up on a search that is still going.
    pub slices: usize,
}

impl Default for Slicing {
    fn default() -> Self {
        Self {
            seed: 0,
            units: 100_000,
            memory: 64 << 20,
            slices: 100_000,
        }
    }
}

/// Where a driven search ended.
pub struct Driven {
    pub status: Status,
    pub facts: Facts,
    pub summary: Summary,
    pub certificate: Option<Value>,
    pub slices: usize,
}

impl Driven {
    /// The search's own cover, under a symmetry.
    pub fn symmetric_cover(&self) -> Cover {
        match &self.summary.answer {
            Answer::Cover(answer) => answer.cover.clone().unwrap(),
            other => panic!("{other:?} has no cover"),
        }
    }
}

/// Runs a search until its status changes or the slicing ends.
pub fn drive<K: Kind>(kind: K, spec: &K::Spec, goal: &K::Goal, slicing: Slicing) -> Driven {
    drive_from(kind, spec, goal, &K::begin(spec, &[]).unwrap(), slicing)
}

/// The same, from a `state` that has no shard out.
pub fn drive_from<K: Kind>(
    kind: K,
    spec: &K::Spec,
    goal: &K::Goal,
    state: &K::State,
    slicing: Slicing,
) -> Driven {
    let Submission { spec, goal, .. } = Submission::new::<K>(spec, goal);
    let problem = AnyKind::problem(&kind, &spec).unwrap();
    let mut state = postcard::to_stdvec(state).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(slicing.seed);
    let mut facts = Facts {
        goal,
        wanted: 4,
        ..Facts::default()
    };
    let (memos, mut warm, mut store) = (Memos::default(), Warm::default(), MemoryStore::default());
    let (mut queue, mut slices) = (Vec::new(), 0);
    loop {
        let mut search = kind.open(&spec, &state).unwrap();
        facts.lower_bound = facts.lower_bound.max(search.proved().unwrap_or(0));
        facts.outstanding = queue.len();
        if queue.len() < facts.wanted && search.status(&facts).unwrap() == Status::Searching {
            queue.extend(search.plan(&facts).unwrap());
            facts.outstanding = queue.len();
        }
        let status = search.status(&facts).unwrap();
        if status != Status::Searching || slices == slicing.slices {
            facts.lower_bound = facts.lower_bound.max(search.proved().unwrap_or(0));
            let (summary, certificate) =
                (search.summary(&facts), search.certificate(&facts, &store));
            return Driven {
                status,
                facts,
                summary: summary.unwrap(),
                certificate: certificate.unwrap(),
                slices,
            };
        }
        assert!(!queue.is_empty(), "the search goes on, but plans nothing");
        let shard = queue
            .remove(rng.random_range(0..queue.len().min(facts.wanted)))
            .body;
        let brief = search.brief(&shard, &facts, &store).unwrap();
        let pieces = rng.random_range(1..=4);
        let run = |units, warm: &mut Warm| {
            let mut slice = Slice {
                budget: Budget::units(units),
                memory: slicing.memory,
                pieces,
                memos: &memos,
                warm,
            };
            (
                AnyKind::run(&kind, &spec, &shard, &brief, &mut slice)
                    .unwrap()
                    .unwrap(),
                slice.budget.spent(),
            )
        };
        let units = rng.random_range(1..=slicing.units);
        let (outcome, work) = run(units, &mut warm);
        if search.replayable(&shard).unwrap() {
            assert!(
                run(units, &mut Warm::default()) == (outcome.clone(), work),
                "a replay differs"
            );
        }
        store.store(&problem, &outcome);
        let report = EncodedReport {
            shard: &shard,
            tally: &outcome.tally,
            remainder: &outcome.remainder,
            work,
            solutions: outcome.covers.len() + outcome.tours.len(),
        };
        queue.splice(..0, search.absorb(report).unwrap());
        facts.best = store.best();
        facts.own_best = facts.best.map(|best| best.size);
        if !K::HEURISTIC {
            facts.solutions = store.tally();
        }
        (state, slices) = (search.state(), slices + 1);
    }
}

#[derive(Default)]
struct MemoryStore {
    covers: Vec<CoverClass>,
    tours: BTreeMap<Tour, (u64, BTreeSet<u8>)>,
}

impl MemoryStore {
    fn store(&mut self, problem: &Problem, outcome: &EncodedOutcome) {
        match problem {
            Problem::Infinite => assert_eq!(outcome.solutions().len(), 0),
            Problem::Covers(problem) => {
                for cover in &outcome.covers {
                    assert_eq!(problem.faults(cover).next(), None);
                    let class = CoverClass::of(cover, *problem);
                    if !self.covers.contains(&class) {
                        self.covers.push(class);
                    }
                }
            }
            Problem::Tours { shape, closed } => {
                for tour in &outcome.tours {
                    assert_eq!(tour.verify(shape), Ok(()));
                    let class = TourClass::of(tour, *closed);
                    self.tours
                        .entry(class.tour)
                        .or_insert((class.size, BTreeSet::new()))
                        .1
                        .insert(class.member);
                }
            }
        }
    }

    fn best(&self) -> Option<Best> {
        (0..)
            .zip(&self.covers)
            .map(|(id, class)| Best {
                id,
                size: class.cover.size(),
            })
            .min_by_key(|best| best.size)
    }

    fn smallest(&self) -> impl Iterator<Item = &CoverClass> {
        let size = self.best().map(|best| best.size);
        self.covers
            .iter()
            .filter(move |class| Some(class.cover.size()) == size)
    }

    fn tally(&self) -> SolutionTotals {
        let covers = self
            .smallest()
            .map(|class| (class.cover.size(), class.size, 0));
        let tours = self
            .tours
            .iter()
            .map(|(tour, (size, seen))| (tour.moves.len() as u32 + 1, *size, seen.len() as u64));
        covers.chain(tours).fold(
            SolutionTotals::default(),
            |sum, (size, members, distinct)| SolutionTotals {
                size,
                classes: sum.classes + 1,
                members: sum.members + members,
                distinct: sum.distinct + distinct,
            },
        )
    }
}

impl StoredCovers for MemoryStore {
    fn cover(&self, id: SolutionId) -> Option<Cover> {
        Some(self.covers.get(id as usize)?.cover.clone())
    }

    fn reported(&self) -> Vec<Cover> {
        self.smallest().map(|class| class.cover.clone()).collect()
    }
}
