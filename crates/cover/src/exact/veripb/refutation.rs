//! Searches a tree, and writes why each branch holds no cover.
//!
//! Weights give a constraint that holds everywhere: a stage's limit, plus each square's constraint
//! times its weight. Under a node's choices it propagates just what the tree deduced from those
//! weights. So a closed branch needs one clause, and what was derived below it can then go.

use std::io::{self, Write};

use knights_board::{Budget, Rule};

use super::{limits::Limits, syntax::denial};
use crate::exact::{
    Branch, Tree,
    lookahead::Justification,
    node::{Closed, TreeNode},
    tree::Expansion,
};

pub struct Refutation<'a> {
    tree: &'a mut Tree,
    limits: &'a Limits,
    out: &'a mut dyn Write,
    /// The choices on the way that have another side to come. The others follow from clauses.
    assumed: Vec<String>,
    line: Vec<u8>,
}

impl<'a> Refutation<'a> {
    pub fn new(tree: &'a mut Tree, limits: &'a Limits, out: &'a mut dyn Write) -> Self {
        Self {
            tree,
            limits,
            out,
            assumed: Vec::new(),
            line: Vec::new(),
        }
    }

    /// Derives that `premise`, which implies `branch`, is false. Once the budget ends, the branches
    /// that are left are taken to be ruled out already, and are returned.
    pub fn write(
        &mut self,
        premise: String,
        branch: &Branch,
        budget: &Budget,
    ) -> io::Result<Vec<Branch>> {
        let mut rest = Vec::new();
        self.assume(premise)?;
        let mut waiting = vec![(TreeNode::new(&self.tree.graph, branch), None)];
        while let Some((node, reason)) = waiting.pop() {
            reason.iter().try_for_each(|reason| self.add(reason))?;
            self.tree.lookahead.reasons = Some(Vec::new());
            let expansion = node.and_then(|node| match budget.exhausted() {
                true => {
                    rest.push(node.branch());
                    Err(Closed)
                }
                false => self.tree.expand(node, budget),
            });
            let mut reasons = self.tree.lookahead.reasons.take().unwrap_or_default();
            let choice = match expansion {
                Ok(Expansion::Fork(site, sides)) => {
                    let sides = sides.into_iter().rev();
                    waiting.extend(sides.map(|side| (Ok(side), reasons.pop())));
                    Some(self.limits.choice((site, true)))
                }
                Ok(Expansion::Routes(sides)) => {
                    waiting.extend(sides.into_iter().rev().map(|side| (Ok(side), None)));
                    Some(self.limits.route(0))
                }
                Ok(Expansion::Cover(_)) => {
                    let fault = "the bound is false: its tree holds a cover";
                    return Err(io::Error::new(io::ErrorKind::InvalidData, fault));
                }
                Err(Closed) => None,
            };
            reasons.iter().try_for_each(|reason| self.add(reason))?;
            match choice {
                Some(choice) => self.assume(choice)?,
                None => self.backtrack()?,
            }
        }
        Ok(rest)
    }

    fn assume(&mut self, literal: String) -> io::Result<()> {
        self.assumed.push(literal);
        writeln!(self.out, "setlvl {};", self.assumed.len())
    }

    fn backtrack(&mut self) -> io::Result<()> {
        let (level, clause) = (self.assumed.len(), denial(&self.assumed));
        self.assumed.pop();
        writeln!(
            self.out,
            "setlvl {}; rup {clause}; wiplvl {level};",
            level - 1
        )
    }

    fn add(&mut self, reason: &Justification) -> io::Result<()> {
        let (line, mut digits) = (&mut self.line, itoa::Buffer::new());
        line.clear();
        write!(line, "pol {}", self.limits.label(reason.stage))?;
        for &(square, weight) in &reason.weights {
            for (number, after) in [(square + 1, ""), (weight.unsigned_abs(), " * +")] {
                line.push(b' ');
                line.extend(digits.format(number).bytes().chain(after.bytes()));
            }
        }
        line.extend(b";\n");
        // The trial of a knight also left out its rivals, which takes one more step to see.
        let has_rivals = self.tree.graph.instance.problem().rule == Rule::Independent;
        if let Some(knight) = reason
            .against
            .filter(|&(_, occupied)| occupied && has_rivals)
        {
            let knight = self.limits.choice(knight);
            writeln!(
                line,
                "rup {};",
                denial(self.assumed.iter().chain([&knight]))
            )?;
        }
        self.out.write_all(line)
    }
}
