use knights_board::{Board, Cover, Problem};
use knights_cover::{
    exact,
    ladder::{Ladder, Pool, Rungs},
};
use serde::{Deserialize, Serialize};

use super::{
    CoverSpec, Target,
    heuristic::{HeuristicState, STEPS_PER_SLICE, SymmetricCover, beats, instance, local_demand},
    quick_proof::QuickProof,
};
use crate::{
    Context, Demand, Description, DetailTable, Kind, Malformed, Outcome, Refusal, Report,
    SearchCommand, Slice, Status, StoredCovers, Summary,
};

/// The default search. Every worker makes moves on the [`Ladder`], drawing from one stored pool
/// and adding to it.
pub struct Auto;

/// The shared pool.
#[derive(Serialize, Deserialize)]
pub struct AutoState {
    progress: HeuristicState,
    pool: Pool,
    proof: QuickProof,
}

/// Some moves on the ladder.
#[derive(Serialize, Deserialize)]
pub struct AutoShard {
    seed: u64,
    first: First,
}

#[derive(Serialize, Deserialize)]
enum First {
    Any,
    /// Make the user's knights into a cover.
    Adopt,
    /// Go on growing the cover that the last slice was carrying up.
    Rise(Cover),
    /// Make no moves, but attempt the quick proof.
    Prove,
}

/// The pool, and the cover to beat.
#[derive(Serialize, Deserialize)]
pub struct AutoBrief {
    pool: Pool,
    best: Option<Cover>,
}

/// What the moves gained.
#[derive(Serialize, Deserialize)]
pub struct Gains {
    found: SymmetricCover,
    pooled: Vec<Cover>,
    /// The lower bound from the quick proof.
    proved: Option<u32>,
}

impl Kind for Auto {
    const NAME: &'static str = "cover/auto";
    const COMMAND: SearchCommand = SearchCommand::Cover;
    const FORMAT: u32 = 1;
    /// The slices that it logs are the exact kernel's.
    const KERNEL: u32 = exact::VERSION;
    const HEURISTIC: bool = true;

    type Spec = CoverSpec;
    type Goal = Target;
    type State = AutoState;
    type Shard = AutoShard;
    type Brief = AutoBrief;
    type Tally = Gains;

    fn problem(spec: &CoverSpec) -> Problem {
        Problem::Covers(spec.problem)
    }

    fn describe(spec: &CoverSpec, asked: Board) -> Description {
        spec.describe("auto", asked)
    }

    fn endless(target: &Target) -> bool {
        target.is_none()
    }

    fn begin(
        spec: &CoverSpec,
        neighbours: &[(CoverSpec, AutoState)],
    ) -> Result<AutoState, Refusal> {
        let (progress, mut pool) = (HeuristicState::begin(spec)?, Pool::default());
        let rungs = Rungs::up_to(instance(spec));
        let alike = neighbours
            .iter()
            .filter(|(other, _)| spec.differs_only_in_size(other));
        for cover in alike.flat_map(|(_, state)| state.pool.covers()) {
            if rungs.pooled_on(cover.board()).is_some() {
                pool.admit(cover.clone());
            }
        }
        let proof = QuickProof::new(instance(spec));
        Ok(AutoState {
            progress,
            pool,
            proof,
        })
    }

    fn plan(spec: &CoverSpec, state: &mut AutoState, context: &Context<Target>) -> Vec<AutoShard> {
        // Until there is a cover, so that no worker reports a worse one than the user gave.
        let adopt = spec.from.is_some()
            && (state.progress.is_new() || state.progress.size(spec, context).is_none());
        let proof = (!adopt && state.proof.start(context.goal.is_some())).then_some(AutoShard {
            seed: 0,
            first: First::Prove,
        });
        let moves = |_| AutoShard {
            seed: state.progress.next_seed(spec),
            first: if adopt { First::Adopt } else { First::Any },
        };
        proof
            .into_iter()
            .chain((context.outstanding..context.wanted).map(moves))
            .collect()
    }

    fn brief(
        spec: &CoverSpec,
        state: &AutoState,
        _: &AutoShard,
        context: &Context<Target>,
        stored: &dyn StoredCovers,
    ) -> AutoBrief {
        AutoBrief {
            pool: state.pool.clone(),
            best: state.progress.best(spec, context, stored),
        }
    }

    fn run(
        spec: &CoverSpec,
        moves: &AutoShard,
        brief: &AutoBrief,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        let (instance, budget) = (instance(spec), &slice.budget);
        let (mut pool, size) = (brief.pool.clone(), brief.best.as_ref().map(Cover::size));
        if let First::Prove = moves.first {
            let proof = QuickProof::run(instance, brief.best.as_ref(), budget);
            let gains = |found| Gains {
                found,
                pooled: Vec::new(),
                proved: Some(proof.lower_bound()),
            };
            return Some(SymmetricCover::outcome(
                spec,
                proof.cover().cloned(),
                size,
                gains,
                None,
            ));
        }
        let pooled_size = pool.of(instance.board()).first().map(Cover::size);
        if let Some(best) = brief.best.as_ref().filter(|best| beats(best, pooled_size)) {
            pool.admit(best.clone());
        }
        let mut ladder = Ladder::new(instance, pool, moves.seed);
        if let First::Rise(cover) = &moves.first {
            ladder.rising = Some(cover.clone());
        }
        match (&moves.first, &spec.from) {
            (First::Adopt, Some(knights)) => ladder.adopt(knights, budget),
            _ => ladder.advance(budget),
        }
        // A move on a small board takes a millisecond, and an improvement may meet the goal.
        while !ladder.best().is_some_and(|best| beats(best, size))
            && budget.spent() < STEPS_PER_SLICE
            && !budget.exhausted()
        {
            ladder.advance(budget);
        }

        let rungs = Rungs::up_to(instance);
        let is_gain = |cover: &&Cover| {
            rungs.pooled_on(cover.board()).is_some()
                && !brief.pool.of(cover.board()).contains(cover)
        };
        let pooled = ladder.pool().covers().filter(is_gain).cloned().collect();
        let remainder = ladder.rising.take().map(|cover| AutoShard {
            seed: ladder.next_seed(),
            first: First::Rise(cover),
        });
        let gains = |found| Gains {
            found,
            pooled,
            proved: None,
        };
        Some(SymmetricCover::outcome(
            spec,
            ladder.best().cloned(),
            size,
            gains,
            remainder,
        ))
    }

    fn absorb(
        spec: &CoverSpec,
        state: &mut AutoState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let (
            Gains {
                found,
                pooled,
                proved,
            },
            rungs,
        ) = (report.tally, Rungs::up_to(instance(spec)));
        let is_valid = |cover: &Cover| {
            let rung = rungs.pooled_on(cover.board());
            rung.is_some_and(|rung| rung.accepts(cover))
        };
        if !pooled.iter().all(is_valid) {
            return Err(Malformed("a cover for the pool is false".into()));
        }
        state.progress.absorb(spec, found)?;
        if let First::Prove = report.shard.first {
            state.progress.bound = state.progress.bound.max(proved);
            state.proof = QuickProof::Over;
        } else if report.solutions == 0 {
            state.proof.note_stall();
        }
        for cover in pooled {
            state.pool.admit(cover);
        }
        Ok(())
    }

    fn status(spec: &CoverSpec, state: &AutoState, context: &Context<Target>) -> Status {
        state.progress.status(spec, context)
    }

    fn summary(spec: &CoverSpec, state: &AutoState, context: &Context<Target>) -> Summary {
        let rows = state.pool.boards().map(|covers| {
            let (best, worst) = (&covers[0], &covers[covers.len() - 1]);
            let board = best.board().to_string();
            vec![
                board.into(),
                covers.len().into(),
                best.size().into(),
                worst.size().into(),
            ]
        });
        let pool = DetailTable {
            name: "pool".into(),
            columns: ["board", "covers", "best", "worst"]
                .map(String::from)
                .into(),
            rows: rows.collect(),
        };
        let proving = state.proof != QuickProof::Over;
        state.progress.summary(spec, proving, context).table(pool)
    }

    fn demand(spec: &CoverSpec, moves: &AutoShard) -> Demand {
        match moves.first {
            First::Prove => QuickProof::demand(instance(spec)),
            _ => local_demand(spec),
        }
    }

    fn replayable(moves: &AutoShard) -> bool {
        matches!(moves.first, First::Prove)
    }

    fn proved(_: &CoverSpec, state: &AutoState) -> Option<u32> {
        state.progress.bound
    }
}
