//! The check of a certificate, which trusts nothing about how it was chosen.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use knights_board::{Budget, Move, Square};
use num_bigint::BigUint;

use super::{Block, Certificate, Chain, Count, Joint, Layout};
use crate::Cache;

/// The most products of counts that a check takes on.
const MOST_PRODUCTS: usize = 1_000_000;

impl Certificate {
    /// What is wrong, or nothing if the bound is proved. Every piece is counted again, on up to
    /// `threads` threads.
    pub fn faults(&self, threads: usize) -> Vec<String> {
        match self.check_claims() {
            Ok(_) => self.recount(threads, usize::MAX, &Cache::default()),
            Err(fault) => vec![fault],
        }
    }

    /// Checks all but the counts, and returns the most memory that the recount of one takes.
    pub fn check_claims(&self) -> Result<u64, String> {
        self.check_blocks()?;
        self.check_joints()?;
        self.check_sum()?;
        let bytes = |(number, count): (usize, &Count)| {
            let Count { piece, method, .. } = count;
            let bytes = method.admits(piece).then(|| method.bytes(piece));
            bytes.ok_or_else(|| format!("count {number} is past the limit of its method"))
        };
        let mut bytes = (1..).zip(&self.counts).map(bytes);
        bytes.try_fold(0, |most, bytes| Ok(most.max(bytes?)))
    }

    /// The blocks must tile the board.
    fn check_blocks(&self) -> Result<(), String> {
        let board = self.board;
        if board.area() > Layout::MAX_SQUARES {
            return Err(format!(
                "{board} is past the limit of {} squares",
                Layout::MAX_SQUARES
            ));
        }
        let mut covered = vec![false; board.area()];
        for (number, block) in (1..).zip(&self.chain.blocks) {
            if !board.contains(block.corner)
                || block.size.area() > board.area()
                || !block.squares().all(|square| board.contains(square))
            {
                return Err(format!("block {number} is not on the board"));
            }
            for square in block.squares() {
                if std::mem::replace(&mut covered[board.index(square)], true) {
                    return Err(format!("{} is in two blocks", board.name(square)));
                }
            }
        }
        match covered.iter().position(|covered| !covered) {
            Some(index) => Err(format!(
                "{} is in no block",
                board.name(board.square(index))
            )),
            None => Ok(()),
        }
    }

    /// Each joint must join its two blocks, and be listed once.
    fn check_joints(&self) -> Result<(), String> {
        let Chain { blocks, joints } = &self.chain;
        if joints.len() + 1 != blocks.len() || joints.iter().any(Vec::is_empty) {
            return Err("each block but the last needs a list of joints to the next".into());
        }
        for (number, (pair, joints)) in (1..).zip(blocks.windows(2).zip(joints)) {
            let mut seen = BTreeSet::new();
            for (place, &joint) in (1..).zip(joints) {
                if !joins(joint, pair[0], pair[1]) {
                    return Err(format!(
                        "joint {place} after block {number} is not two separate knight's moves to the next block"
                    ));
                }
                if !seen.insert(BTreeSet::from(joint)) {
                    return Err(format!(
                        "joint {place} after block {number} repeats an earlier one"
                    ));
                }
            }
        }
        let products: usize = joints
            .windows(2)
            .map(|pair| pair[0].len() * pair[1].len())
            .sum();
        if products > MOST_PRODUCTS {
            return Err(format!(
                "the joints pair up in more than the limit of {MOST_PRODUCTS} ways"
            ));
        }
        Ok(())
    }

    /// The counts must be those of the chain's pieces, and give the bound.
    fn check_sum(&self) -> Result<(), String> {
        let counts: BTreeMap<_, _> = self
            .counts
            .iter()
            .map(|count| (&count.piece, &count.count))
            .collect();
        if counts.len() != self.counts.len() || !counts.keys().copied().eq(&self.chain.pieces()) {
            return Err("the counts are not one for each piece of the chain".into());
        }
        // Each square has at most 8 moves, which keeps the sum below from growing without limit.
        let absurd = |count: &Count| count.count.bits() > 3 * count.piece.board.area() as u64;
        if let Some(index) = self.counts.iter().position(absurd) {
            return Err(format!(
                "count {} is more than any block of its size has",
                index + 1
            ));
        }
        if self.chain.bound(|piece| counts[piece]) < self.lower_bound {
            return Err("the counts give less than the bound".into());
        }
        Ok(())
    }

    /// The counts that a recount does not reach, once the other [claims](Self::check_claims) hold.
    /// Each thread may take `memory` bytes, or more if a count needs that.
    pub fn recount(&self, threads: usize, memory: usize, cache: &Cache) -> Vec<String> {
        let next = AtomicUsize::new(0);
        let claims = || {
            let index = next.fetch_add(1, Relaxed);
            Some((index + 1, self.counts.get(index)?))
        };
        let fault = |(number, claim): (usize, &Count)| {
            let Count { piece, method, .. } = claim;
            let memory = memory.max(method.bytes(piece) as usize);
            let found = method.count(
                piece,
                cache,
                &number.to_string(),
                memory,
                &Budget::unlimited(),
            );
            Some((number, claim.fault(number, &found.unwrap_or_default())?))
        };
        let work = || {
            std::iter::from_fn(claims)
                .filter_map(fault)
                .collect::<Vec<_>>()
        };
        let faults: BTreeMap<_, _> = std::thread::scope(|scope| {
            let workers: Vec<_> = (0..threads.max(1)).map(|_| scope.spawn(work)).collect();
            workers
                .into_iter()
                .flat_map(|worker| worker.join().expect("a recount does not panic"))
                .collect()
        });
        faults.into_values().collect()
    }
}

impl Count {
    /// What is wrong with the count that has this `number`, if a recount has `found` fewer.
    pub fn fault(&self, number: usize, found: &BigUint) -> Option<String> {
        let (count, board) = (&self.count, self.piece.board);
        (found < count).then(|| {
            format!(
                "count {number} claims {count} for a {board} block, but a recount gives {found}"
            )
        })
    }
}

fn joins([first, second]: Joint, from: Block, to: Block) -> bool {
    let crosses =
        |[a, b]: [Square; 2]| from.contains(a) && to.contains(b) && Move::between(a, b).is_some();
    crosses(first) && crosses(second) && first[0] != second[0] && first[1] != second[1]
}
