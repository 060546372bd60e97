//! Writes a proof again, in the format of the checker VeriPB (version 3.0).
//!
//! The proof is about the bare formula, whose first constraints must be the squares in reading
//! order. It derives each stage's limit from the formula's symmetries, and then follows a tree:
//! each bound is a sum of constraints, and each closed branch follows by unit propagation.
//! `docs/referee.md` says how to check it.

mod limits;
mod refutation;
mod syntax;
#[cfg(test)]
mod tests;

use std::io::{self, Write};

use knights_board::{Budget, Cover};

use self::{limits::Limits, refutation::Refutation, syntax::literal};
use super::{Aim, Branch, Plan, deal};
use crate::Instance;

const HEADER: &str = "pseudo-Boolean proof version 3.0";

/// A lower bound that trees can prove, and the cover that goes with it.
pub struct Derivation {
    instance: Instance,
    /// For each part, the tree that holds no cover.
    plans: Vec<Plan>,
    cover: Option<Cover>,
}

/// Branches of one tree that are still to be refuted.
pub struct Obligation {
    plan: usize,
    branches: Vec<Branch>,
}

/// One piece of a long proof, apart from its text.
pub struct Installment {
    /// The constraints that its formula has after the bare ones: the limits, that a solution lies
    /// in one of its branches, and that none lies in a branch that it leaves to others.
    pub premises: String,
    /// What it leaves to others.
    pub rest: Vec<Obligation>,
}

impl Derivation {
    pub(super) const fn new(instance: Instance, plans: Vec<Plan>, cover: Option<Cover>) -> Self {
        Self {
            instance,
            plans,
            cover,
        }
    }

    /// The bound that it proves.
    pub fn lower_bound(&self) -> u32 {
        self.plans.iter().map(|plan| limit(plan) + 1).sum()
    }

    /// The estimated work of its trees.
    pub fn work(&self) -> f64 {
        self.plans.iter().filter_map(Plan::guess).sum()
    }

    /// The estimated size of its text.
    pub fn bytes(&self) -> f64 {
        self.work() / 6.0
    }

    /// Writes the whole proof, which concludes with the bounds on the optimum. Returns `false`,
    /// with the text unfinished, if the budget ends first.
    pub fn write(&self, out: &mut dyn Write, budget: &Budget) -> io::Result<bool> {
        writeln!(out, "{HEADER}")?;
        for plan in &self.plans {
            let mut tree = plan.tree(self.instance);
            let limits = Limits::of(&tree, plan);
            limits.derive(out)?;
            let mut refutation = Refutation::new(&mut tree, &limits, out);
            if !refutation
                .write(limits.assumption(), &Branch::ROOT, budget)?
                .is_empty()
            {
                return Ok(false);
            }
            limits.conclude(out)?;
        }
        if let [_, _] = self.plans[..] {
            writeln!(out, "pol @floor0 @floor1 +;")?;
        }
        self.write_bounds(out, self.lower_bound())?;
        Ok(true)
    }

    /// Writes the first piece of a long proof. It derives the limits from the bare formula and
    /// checks the cover. Returns what is then left to refute.
    pub fn write_opening(&self, out: &mut dyn Write) -> io::Result<Vec<Obligation>> {
        writeln!(out, "{HEADER}")?;
        for plan in &self.plans {
            Limits::of(&plan.tree(self.instance), plan).derive(out)?;
        }
        self.write_bounds(out, 0)?;
        let whole = |plan| Obligation {
            plan,
            branches: vec![Branch::ROOT],
        };
        Ok((0..self.plans.len()).map(whole).collect())
    }

    /// Writes a piece that gets as far with `obligation` as the budget allows. It concludes that
    /// the bare constraints and its premises have no solution.
    pub fn write_installment(
        &self,
        obligation: &Obligation,
        out: &mut dyn Write,
        budget: &Budget,
    ) -> io::Result<Installment> {
        let plan = &self.plans[obligation.plan];
        let mut tree = plan.tree(self.instance);
        let limits = Limits::of(&tree, plan);
        writeln!(out, "{HEADER}")?;
        let (mut refutation, mut rest) = (Refutation::new(&mut tree, &limits, out), Vec::new());
        for (at, branch) in obligation.branches.iter().enumerate() {
            rest.extend(refutation.write(format!("branch{at}"), branch, budget)?);
        }
        writeln!(out, "rup >= 1;")?;
        write_end(out, "UNSAT")?;
        let premises = limits.premises(&tree, &obligation.branches, &rest);
        let obligation = |branches| Obligation {
            plan: obligation.plan,
            branches,
        };
        let rest = deal(&rest, 2).map(obligation).collect();
        Ok(Installment { premises, rest })
    }

    fn write_bounds(&self, out: &mut dyn Write, lower: u32) -> io::Result<()> {
        let board = self.instance.board();
        let upper = self.cover.as_ref().map_or("INF".into(), |cover| {
            let squares = board.squares();
            let literals: Vec<_> = squares
                .map(|at| literal(board, at, cover.contains(at)))
                .collect();
            format!("{} : {}", cover.size(), literals.join(" "))
        });
        write_end(out, &format!("BOUNDS {lower} {upper}"))
    }
}

fn write_end(out: &mut dyn Write, conclusion: &str) -> io::Result<()> {
    writeln!(
        out,
        "output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;"
    )
}

/// The most knights that a plan's tree allows.
fn limit(plan: &Plan) -> u32 {
    match plan.aim {
        Aim::Any { limit, .. } => limit,
        Aim::All { .. } => unreachable!("a derivation counts no covers"),
    }
}
