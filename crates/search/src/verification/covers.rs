use std::time::Duration;

use knights_board::{Board, BoundFormula, Problem};
use knights_cover::{
    Instance,
    exact::{self, Certificate, ReplayPlace, Strip, Tally, Tree},
    windows::{Density, WindowCertificate},
};
use knights_model::Best;
use serde_json::Value;

use super::{Evidence, Imported, Unverified, VerificationState, searches::Searches};
use crate::{
    Answer, Context, CoverAnswer, Demand, Description, Kind, Malformed, Outcome, Refusal, Report,
    SearchCommand, Slice, Status, StoredCovers, Summary, WindowsAnswer, cover::CoverSpec,
    windows::WindowsSpec,
};

/// Verifies a certificate of a lower bound on covers.
pub struct Verification;

impl Kind for Verification {
    const NAME: &'static str = "import/certificate";
    const COMMAND: SearchCommand = SearchCommand::Import;
    const FORMAT: u32 = 1;
    const KERNEL: u32 = exact::VERSION;

    type Spec = Evidence;
    type Goal = Imported;
    type State = VerificationState;
    type Shard = Unverified;
    /// Whether counted covers are still being stored.
    type Brief = bool;
    /// The part that was counted and what was found, or a fault in the certificate.
    type Tally = Result<Option<(usize, Tally)>, String>;

    fn problem(spec: &Evidence) -> Problem {
        match spec {
            Evidence::Proof(proof) => Problem::Covers(proof.problem),
            Evidence::Windows(_) => Problem::Infinite,
        }
    }

    fn describe(spec: &Evidence, asked: Board) -> Description {
        match spec {
            Evidence::Proof(proof) => CoverSpec::new(proof.problem).describe("proof", asked),
            Evidence::Windows(WindowCertificate { set, .. }) => WindowsSpec {
                rule: set.rule,
                piece: set.piece,
            }
            .describe(),
        }
    }

    fn begin(
        spec: &Evidence,
        _: &[(Evidence, VerificationState)],
    ) -> Result<VerificationState, Refusal> {
        let mut state = VerificationState::default();
        match spec {
            Evidence::Windows(windows) => drop(windows.check().map_err(Refusal::Impossible)?),
            Evidence::Proof(proof)
                if proof.symmetry.is_some() || proof.problem != proof.problem.canonical() =>
            {
                return Err(Refusal::Usage(
                    "only a proof with no imposed symmetry, on a board with no more rows than columns, can be stored; `knights check` verifies any".into(),
                ));
            }
            Evidence::Proof(proof) => {
                let claim = proof.check_unlisted().map_err(Refusal::Impossible)?;
                let tallies = proof.searches.iter().map(|search| search.tally());
                state.knights = claim.knights;
                (state.census, state.claimed) = (claim.census, claim.counted);
                state.expected_work = tallies.fold(0, |sum, it| it.work.saturating_add(sum));
            }
        }
        Ok(state)
    }

    fn plan(
        spec: &Evidence,
        state: &mut VerificationState,
        _: &Context<Imported>,
    ) -> Vec<Unverified> {
        if state.pending.is_some() {
            return Vec::new();
        }
        let searches = Searches::of(spec).map_err(|fault| state.fault = Some(fault));
        let shards = searches.unwrap_or_default().shards();
        state.pending = Some(shards.len());
        shards
    }

    fn brief(
        _: &Evidence,
        _: &VerificationState,
        _: &Unverified,
        context: &Context<Imported>,
        _: &dyn StoredCovers,
    ) -> bool {
        context.solutions.classes < Certificate::FULL_LIST
    }

    fn run(
        spec: &Evidence,
        shard: &Unverified,
        &stores: &bool,
        slice: &mut Slice,
    ) -> Option<Outcome<Self>> {
        slice.budget.spend(1);
        let searches = slice.memos.get("searches", |_| Some(Searches::of(spec)))?;
        let searched = (*searches).as_ref().map_err(String::clone);
        let outcome = searched.and_then(|it| it.run(shard.clone(), slice));
        let mut outcome = outcome.unwrap_or_else(|fault| Outcome::new(Err(fault), Vec::new()));
        outcome.covers.retain(|_| stores);
        Some(outcome)
    }

    fn absorb(
        _: &Evidence,
        state: &mut VerificationState,
        report: Report<Self>,
    ) -> Result<(), Malformed> {
        let others = state.pending.and_then(|pending| pending.checked_sub(1));
        let others = others.ok_or_else(|| Malformed("nothing is left to verify".into()))?;
        state.pending = Some(others + report.remainder.len());
        state.work = state.work.saturating_add(report.work);
        if let Ok(Some((part, tally))) = report.tally {
            let found = state.found.entry(part).or_default();
            *found = *found + tally;
        }
        state.fault = (state.fault.take().or(report.tally.err())).or_else(|| state.miscount());
        Ok(())
    }

    fn status(_: &Evidence, state: &VerificationState, _: &Context<Imported>) -> Status {
        match state.is_verified() {
            true => Status::Done,
            false => Status::Searching,
        }
    }

    fn fault(spec: &Evidence, state: &VerificationState, best: Option<Best>) -> Option<String> {
        let fault = match (spec, best) {
            (Evidence::Proof(proof), Some(best)) if best.size < proof.lower_bound => {
                format!("a verified cover of {} is below its bound", best.size)
            }
            _ => state.fault.clone()?,
        };
        Some(format!("the certificate is wrong: {fault}"))
    }

    fn summary(spec: &Evidence, state: &VerificationState, context: &Context<Imported>) -> Summary {
        let (is_verified, census) = (state.is_verified(), state.census());
        let verdict = super::verdict(is_verified, state.fault.is_some());
        let mut headline = format!("{verdict} that {}", spec.claim());
        headline.extend(census.as_ref().map(|it| {
            format!(
                "; counted {} in all, {} up to symmetry",
                it.total, it.classes
            )
        }));
        let answer = match spec {
            Evidence::Proof(proof) => Answer::Cover(CoverAnswer {
                proving: !is_verified,
                all: state.census.is_some(),
                census,
                misses_target: false,
                ..CoverSpec::new(proof.problem).answer(state.knights, None)
            }),
            Evidence::Windows(windows) => {
                let set = is_verified.then(|| windows.set.clone());
                Answer::Windows(WindowsAnswer {
                    rule: windows.set.rule,
                    piece: windows.set.piece,
                    density: set.as_ref().map_or(Density::ZERO, |set| set.density()),
                    problem: windows.problem(),
                    set,
                })
            }
        };
        let share = (state.expected_work > 0 && state.fault.is_none())
            .then(|| (state.work as f64 / state.expected_work as f64).min(0.99));
        Summary::new(headline, answer)
            .done(is_verified.then_some(1.0).or(share))
            .with("file", &context.goal.file[..])
    }

    fn demand(spec: &Evidence, shard: &Unverified) -> Demand {
        let instance = match spec {
            Evidence::Proof(proof) => Instance::new(proof.problem, None).ok(),
            Evidence::Windows(_) => None,
        };
        let slice_bytes = match shard {
            Unverified::Replay(_, ReplayPlace::Sweep(_)) => {
                instance.and_then(Strip::new).map_or(0, Strip::bytes)
            }
            Unverified::Replay(..) => instance.map_or(0, Tree::bytes),
            Unverified::Window(..) => 32 << 20,
        };
        Demand {
            memo_bytes: 0,
            slice_bytes,
            least_time: Duration::from_millis(250),
        }
    }

    fn replayable(shard: &Unverified) -> bool {
        !matches!(shard, Unverified::Replay(_, ReplayPlace::Planning(_)))
    }

    fn proved(spec: &Evidence, state: &VerificationState) -> Option<u32> {
        match spec {
            Evidence::Proof(proof) if state.is_verified() => {
                Some(proof.lower_bound).filter(|&bound| bound > 0)
            }
            _ => None,
        }
    }

    fn formulas(spec: &Evidence, state: &VerificationState) -> Vec<BoundFormula> {
        match spec {
            Evidence::Windows(windows) if state.is_verified() => windows.set.formulas(),
            _ => Vec::new(),
        }
    }

    fn certificate(
        spec: &Evidence,
        state: &VerificationState,
        _: &Context<Imported>,
        stored: &dyn StoredCovers,
    ) -> Option<Value> {
        match spec.clone() {
            _ if !state.is_verified() => None,
            Evidence::Windows(windows) => serde_json::to_value(windows).ok(),
            Evidence::Proof(mut proof) => {
                // A count by parts meets no whole covers.
                let found = stored.reported();
                if state.census.is_some() && !found.is_empty() {
                    proof.list(&found);
                }
                serde_json::to_value(proof).ok()
            }
        }
    }
}
