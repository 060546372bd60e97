//! One search, loaded inside a transaction.

use knights_board::CoverProblem;
use knights_search::{
    AnyKind, Best, Facts, Harvest, Library, Malformed, Planned, Search, Status, Subject,
};
use knights_store::{SearchRow, Shard, ShardId, Stage, Standing};

use crate::{
    error::{Result, usage},
    journal::Entry,
    library,
    turn::Turn,
};

pub struct Ledger<'a> {
    pub turn: Turn<'a>,
    pub row: SearchRow,
    pub kind: &'static dyn AnyKind,
    pub search: Box<dyn Search>,
    pub subject: Subject,
    stored: SearchRow,
}

impl<'a> Ledger<'a> {
    pub fn load(turn: Turn<'a>, row: SearchRow) -> Result<Self> {
        let SearchRow {
            id, kind, version, ..
        } = &row;
        let kind = turn.kernel(&row).ok_or_else(|| {
            usage(format!("search {id} needs version {version} of the {kind} kernel; its command starts a new search with this release's"))
        })?;
        let search = kind.open(&row.spec, &turn.db.state(row.id)?)?;
        Ok(Self {
            turn,
            kind,
            search,
            subject: kind.subject(&row.spec)?,
            stored: row.clone(),
            row,
        })
    }

    pub fn problem(&self) -> Option<CoverProblem> {
        match self.subject {
            Subject::Covers(problem) => Some(problem),
            Subject::Tours { .. } => None,
        }
    }

    pub fn facts(&self) -> Result<Facts> {
        let Standing { best, lower_bound } = self
            .problem()
            .map(|problem| self.turn.db.standing(problem))
            .transpose()?
            .unwrap_or_default();
        let knights_store::Harvest {
            size,
            classes,
            members,
            distinct,
        } = self.row.harvest;
        Ok(Facts {
            goal: self.row.goal.clone(),
            outstanding: self.row.outstanding,
            wanted: self.turn.fleet.wanted(),
            best: best.map(|(id, size)| Best { id, size }),
            lower_bound,
            harvest: Harvest {
                size,
                classes,
                members,
                distinct,
            },
            own_best: self.turn.db.own_best(self.row.id)?,
        })
    }

    /// Lends the stored covers to the search's own code.
    pub fn lend<T>(
        &self,
        borrower: impl FnOnce(&dyn Library) -> std::result::Result<T, Malformed>,
    ) -> Result<T> {
        library::lend(self.turn.db, &self.row, borrower)
    }

    /// Makes a shard outstanding.
    pub fn enqueue(
        &mut self,
        id: ShardId,
        rank: u64,
        Planned { body, demand }: Planned,
    ) -> Result<()> {
        self.row.outstanding += 1;
        let (memo_bytes, slice_bytes) = (demand.memo_bytes, demand.slice_bytes);
        Ok(self.turn.db.add_shard(&Shard {
            id,
            search: self.row.id,
            rank,
            memo_bytes,
            slice_bytes,
            body,
            ..Shard::default()
        })?)
    }

    pub fn fail(&mut self, reason: String) {
        tracing::error!(search = self.row.id, reason, "search failed");
        (self.row.stage, self.row.failure) = (Stage::Failed, Some(reason));
    }

    /// Follows up any change: stores what is proved, refills the queue, moves the search to the
    /// stage that it has reached, and saves it.
    pub fn settle(&mut self) -> Result<()> {
        let mut status = self.assess()?;
        while self.row.stage == Stage::Open
            && status == Status::Searching
            && self.row.outstanding < self.turn.fleet.wanted()
        {
            let changed = self.plan()?;
            status = self.assess()?;
            if self.row.outstanding > 0 {
                break;
            }
            if !changed && status == Status::Searching {
                self.fail(
                    "it is unfinished but has nothing to run, which is a fault in knights".into(),
                );
            }
        }
        self.row.stage = match (self.row.stage, status) {
            (stage @ (Stage::Cancelled | Stage::Failed), _) => stage,
            (_, Status::Done) => Stage::Done,
            (Stage::Open, Status::Searching) => Stage::Open,
            _ => Stage::Paused,
        };
        self.save()
    }

    /// Stores the search's bound, and returns its status.
    fn assess(&mut self) -> Result<Status> {
        if let Some(problem) = self.problem() {
            let best = self.turn.db.standing(problem)?.best;
            let proved = self.search.proved();
            let refuted = proved.zip(best).filter(|&(bound, (_, size))| bound > size);
            if let Some((bound, (_, size))) = refuted.filter(|_| self.row.stage != Stage::Cancelled)
            {
                self.fail(format!(
                    "its lower bound of {bound} is refuted by a verified cover of {size}; audit it"
                ));
            }
            self.turn
                .db
                .set_bound(self.row.id, problem, proved.filter(|_| refuted.is_none()))?;
        }
        Ok(self.search.status(&self.facts()?)?)
    }

    /// Asks for more shards, and says whether that changed anything.
    fn plan(&mut self) -> Result<bool> {
        let (facts, before) = (self.facts()?, self.search.state());
        let mut shards = Vec::new();
        for planned in self.search.plan(&facts)? {
            let id = rand::random();
            shards.push((id, planned.body.clone()));
            self.row.planned += 1;
            self.enqueue(id, self.row.planned, planned)?;
        }
        let changed = !shards.is_empty() || self.search.state() != before;
        if changed && !self.kind.heuristic() {
            self.turn
                .db
                .log(self.row.id, None, &Entry::Plan { facts, shards }.encode())?;
        }
        Ok(changed)
    }

    fn save(&mut self) -> Result<()> {
        let db = self.turn.db;
        db.save_state(self.row.id, &self.search.state())?;
        if self.row.stage != self.stored.stage {
            tracing::info!(search = self.row.id, kind = self.row.kind, stage = ?self.row.stage, "search changed");
        }
        if self.row.stage != Stage::Open {
            (self.row.deadline, self.row.millis_left) = (None, None);
            let summary = self.search.summary(&self.facts()?)?;
            db.save_summary(
                self.row.id,
                &serde_json::to_string(&summary).expect("summaries are JSON"),
            )?;
        }
        if self.row != self.stored {
            db.save_search(&self.row)?;
            self.stored = self.row.clone();
        }
        Ok(())
    }

    /// Reopens the question for the finished searches that leaned on a bound that may have gone.
    pub fn unsettle_dependants(turn: Turn, row: &SearchRow) -> Result<()> {
        let done = turn.db.done_searches(row.asked)?.into_iter();
        done.filter(|other| turn.kernel(other).is_some())
            .try_for_each(|other| Ledger::load(turn, other)?.settle())
    }
}
