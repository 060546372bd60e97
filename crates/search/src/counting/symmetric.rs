mod upgrade;

use std::{ops::Range, time::Duration};

use knights_board::{Board, Problem, Symmetry};
use knights_tour::{
    Halt, Question,
    count::{
        Counter, OrbitCounter, OrbitLimits, OrbitPart, POSITIONS, Position, Subgroup,
        symmetry_classes,
    },
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::{Frontier, patterns::Patterns, ranges::CountState};
use crate::{
    Context, CountAnswer, Demand, Description, Kind, Malformed, Outcome, Refusal, Report,
    SearchCommand, Slice, Status, StoredCovers, Summary, decode,
};

/// `count --symmetry` and `count --classes`. Each is a few counts of tours with given symmetries.
pub struct Symmetric;

/// The tours, and what to find out about their symmetries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SymmetricSpec {
    /// The tours.
    pub question: Question,
    /// Count those that this maps to themselves. Without it, count all, and their classes.
    pub symmetry: Option<Symmetry>,
}

/// Some of the tours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TourSet {
    /// Those that a group maps to themselves.
    KeptBy(Subgroup),
    /// The closed ones that a half turn shifts by half their length.
    Shifted,
}

const ALL: TourSet = TourSet::KeptBy(Subgroup::TRIVIAL);

/// A sweep by orbits that takes fewer seconds is not worth folding's many shards.
const SLOW: f64 = 60.0;

fn half_turn() -> TourSet {
    TourSet::KeptBy(Subgroup::generated_by(&[Symmetry::HalfTurn]))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum SymmetricShard {
    /// A part of the count of all the tours.
    Patterns(Patterns),
    /// A part of another set's count.
    Orbits {
        set: TourSet,
        part: OrbitPart,
        /// More than the memory in which it last failed to fit, or 0.
        needs: u64,
    },
    /// A part of the count of the tours that a half turn keeps, on a board that is [folded](SymmetricSpec::folded).
    Folded(Patterns),
}

type SetCounts = Vec<(TourSet, CountState)>;

impl SymmetricSpec {
    /// About how many seconds of one core it takes, unless it is refused.
    pub fn seconds(&self) -> Result<f64, Refusal> {
        let seconds = |set| match set {
            ALL => Counter::seconds(&self.question),
            _ if let Some(seconds) = self.folded(set) => seconds,
            _ => self.counter(set).seconds(),
        };
        Ok(self.sets()?.into_iter().map(seconds).sum())
    }

    /// The sets to count. The first has the answer's count.
    fn sets(&self) -> Result<Vec<TourSet>, Refusal> {
        let group = Subgroup::generated_by(self.symmetry.as_slice());
        OrbitCounter::admit(&self.question, group)?;
        let groups = self
            .symmetry
            .map_or_else(|| Subgroup::all_of(&self.question), |_| vec![group]);
        let shifted = self.tells_shifted() && OrbitCounter::can_reverse(&self.question);
        let sets = groups.into_iter().map(TourSet::KeptBy);
        Ok(sets.chain(shifted.then_some(TourSet::Shifted)).collect())
    }

    /// If `set` is counted by the patterns of the folded board, about how many seconds that takes.
    fn folded(&self, set: TourSet) -> Option<f64> {
        if set != half_turn() {
            return None;
        }
        // Most boards cannot be folded, which is far quicker to tell than the order of their orbits.
        let seconds = Counter::half_turn_seconds(&self.question)?;
        let by_orbits = self.counter(set).seconds();
        (by_orbits >= SLOW && seconds < by_orbits).then_some(seconds)
    }

    /// The count of `set`, with nothing done. Only a sweep by orbits starts as one range.
    fn line(&self, set: TourSet) -> CountState {
        match set {
            ALL => Frontier::line(&self.question),
            _ => CountState::new(self.folded(set).map_or(0, |_| 8)),
        }
    }

    fn tells_shifted(&self) -> bool {
        self.symmetry == Some(Symmetry::HalfTurn) && self.question.is_closed()
    }

    fn counter(&self, set: TourSet) -> OrbitCounter {
        let counter = match set {
            TourSet::KeptBy(group) => OrbitCounter::new(&self.question, group),
            TourSet::Shifted => OrbitCounter::shifted(&self.question),
        };
        counter.expect("the sets are admitted")
    }

    /// The answer so far, unless the finished counts contradict each other.
    fn answer(&self, counts: &SetCounts) -> Option<CountAnswer> {
        let mut answer = CountAnswer {
            symmetry: self.symmetry,
            classify: self.symmetry.is_none(),
            ..counts[0].1.answer(&self.question)
        };
        let exact = counts
            .iter()
            .map(|(set, state)| Some((*set, state.count()?.clone())));
        let Some(exact) = exact.collect::<Option<Vec<_>>>() else {
            answer.lower_bound = answer.lower_bound.or(answer.count.take());
            return Some(answer);
        };
        if self.tells_shifted() {
            // Where no tour can be reversed, the first set is the last.
            let shifted = exact.last().filter(|last| last.1 <= exact[0].1)?;
            answer.shifted = Some(shifted.1.clone());
        } else if answer.classify {
            let fixed = exact.into_iter().filter_map(|(set, tours)| match set {
                TourSet::KeptBy(group) => Some((group, tours)),
                TourSet::Shifted => None,
            });
            answer.types = Some(symmetry_classes(&Vec::from_iter(fixed))?);
        }
        Some(answer)
    }
}

impl SymmetricShard {
    fn set(&self) -> TourSet {
        match self {
            Self::Patterns(_) => ALL,
            Self::Orbits { set, .. } => *set,
            Self::Folded(_) => half_turn(),
        }
    }

    fn positions(&self) -> Range<Position> {
        match self {
            Self::Patterns(patterns) | Self::Folded(patterns) => patterns.range.positions.clone(),
            Self::Orbits { part, .. } => part.positions(),
        }
    }
}

impl Kind for Symmetric {
    const NAME: &'static str = "count/symmetric";
    const COMMAND: SearchCommand = SearchCommand::Count;
    /// Its patterns are `Frontier`'s, so its versions rise with those.
    const FORMAT: u32 = Frontier::FORMAT + 1;
    const KERNEL: u32 = Frontier::KERNEL + 1;

    type Spec = SymmetricSpec;
    type Goal = ();
    type State = SetCounts;
    type Shard = SymmetricShard;
    type Brief = ();
    type Tally = BigUint;

    fn problem(spec: &SymmetricSpec) -> Problem {
        super::problem(&spec.question)
    }

    fn describe(spec: &SymmetricSpec, asked: Board) -> Description {
        super::describe("frontier", &spec.question, asked)
            .with(spec.symmetry.map(|symmetry| symmetry.oriented(asked)))
            .with(spec.symmetry.is_none().then_some("classes"))
    }

    fn begin(spec: &SymmetricSpec, _: &[(SymmetricSpec, SetCounts)]) -> Result<SetCounts, Refusal> {
        let sets = spec.sets()?.into_iter();
        Ok(sets.map(|set| (set, spec.line(set))).collect())
    }

    fn plan(
        _: &SymmetricSpec,
        counts: &mut SetCounts,
        context: &Context<()>,
    ) -> Vec<SymmetricShard> {
        let plan = |(set, state): &mut (TourSet, CountState)| -> Vec<_> {
            let shard = |positions| match *set {
                ALL => SymmetricShard::Patterns(Patterns::new(positions)),
                _ if positions != POSITIONS => SymmetricShard::Folded(Patterns::new(positions)),
                set => SymmetricShard::Orbits {
                    set,
                    part: OrbitPart::default(),
                    needs: 0,
                },
            };
            state.plan(context).map(shard).collect()
        };
        counts.iter_mut().rev().flat_map(plan).collect()
    }

    fn brief(
        _: &SymmetricSpec,
        _: &SetCounts,
        _: &SymmetricShard,
        _: &Context<()>,
        _: &dyn StoredCovers,
    ) {
    }

    fn run(
        spec: &SymmetricSpec,
        shard: &SymmetricShard,
        (): &(),
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let (set, whole, needs) = match shard {
            SymmetricShard::Patterns(patterns) => {
                let outcome = Frontier::run(&spec.question, patterns, &(), slice)?;
                let remainder = outcome.remainder.into_iter().map(SymmetricShard::Patterns);
                return Some(Outcome::new(outcome.tally, remainder.collect()));
            }
            SymmetricShard::Folded(patterns) => {
                let plan = || Counter::half_turn(&spec.question).expect("the board is folded");
                let (tours, remainder) = patterns.count("folded", plan, slice)?;
                let remainder = remainder.into_iter().map(SymmetricShard::Folded);
                return Some(Outcome::new(tours, remainder.collect()));
            }
            SymmetricShard::Orbits { set, part, needs } => (*set, part, *needs),
        };
        let counter = slice
            .memos
            .get(&format!("{set:?}"), |_| Some(spec.counter(set)))?;
        let limits = OrbitLimits {
            memory: super::memory(slice),
            budget: &slice.budget,
            steps: slice.memos.budget(),
            cache: slice.memos.cache(),
        };
        let tally = counter.count(whole.clone(), limits);
        let needs = match tally.halt {
            Some(Halt::Aborted) if tally.rest.first() == Some(whole) => return None,
            Some(Halt::Memory) => super::more_memory(slice.memory),
            _ => needs,
        };
        let remainder =
            tally
                .rest
                .into_iter()
                .map(|part| SymmetricShard::Orbits { set, part, needs });
        Some(Outcome::new(tally.tours, remainder.collect()))
    }

    fn absorb(
        spec: &SymmetricSpec,
        counts: &mut SetCounts,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let set = report.shard.set();
        let same_set = report.remainder.iter().all(|rest| rest.set() == set);
        let count = counts.iter_mut().find(|count| count.0 == set && same_set);
        let (_, state) = count.ok_or_else(|| Malformed("the shards count other tours".into()))?;
        let remainder: Vec<_> = report
            .remainder
            .iter()
            .map(SymmetricShard::positions)
            .collect();
        state.absorb(&report.shard.positions(), remainder.iter(), report.tally)?;
        let contradiction =
            || Malformed("the counts under the symmetries contradict each other".into());
        spec.answer(counts).map(drop).ok_or_else(contradiction)
    }

    fn status(_: &SymmetricSpec, counts: &SetCounts, _: &Context<()>) -> Status {
        match counts.iter().all(|(_, state)| state.count().is_some()) {
            true => Status::Done,
            false => Status::Searching,
        }
    }

    fn summary(spec: &SymmetricSpec, counts: &SetCounts, _: &Context<()>) -> Summary {
        let answer = spec
            .answer(counts)
            .expect("a contradiction is never absorbed");
        let fractions = counts.iter().map(|(_, state)| state.fraction());
        Summary::from(answer).done(fractions.reduce(f64::min))
    }

    fn upgrade(
        spec: &SymmetricSpec,
        format: u32,
        state: &[u8],
        old: &[Vec<u8>],
    ) -> Result<(SetCounts, Vec<SymmetricShard>), Malformed> {
        let mut counts = decode(state)?;
        let shards = match format {
            1 => upgrade::from_format_1(spec, &mut counts, old)?,
            _ => upgrade::from_format_2(spec, &mut counts, old)?,
        };
        Ok((counts, shards))
    }

    fn demand(spec: &SymmetricSpec, shard: &SymmetricShard) -> Demand {
        match shard {
            SymmetricShard::Patterns(patterns) => Frontier::demand(&spec.question, patterns),
            SymmetricShard::Folded(patterns) => patterns.demand(5),
            // A part that is handed on starts again from the first step.
            SymmetricShard::Orbits { needs, .. } => Demand {
                slice_bytes: *needs,
                least_time: Duration::from_secs(60),
                ..Demand::default()
            },
        }
    }
}
