//! The bookkeeping of an exact count: which ranges of positions are done, and their sum.

use std::ops::Range;

use knights_tour::{
    Question,
    count::{POSITIONS, Position},
};
use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use crate::{Answer, Context, CountAnswer, Malformed, Status, Summary};

/// A count in progress. It is exact once the committed ranges make up the whole line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CountState {
    /// The line starts as 2^`bits` equal ranges.
    bits: u32,
    planned: u32,
    covered: Position,
    tours: BigUint,
}

impl CountState {
    pub(super) const fn new(bits: u32) -> Self {
        Self {
            bits,
            planned: 0,
            covered: 0,
            tours: BigUint::ZERO,
        }
    }

    /// The next ranges. Their order jumps about, so that the length done is a fair measure of time.
    pub(super) fn plan(
        &mut self,
        context: &Context<()>,
    ) -> impl Iterator<Item = Range<Position>> + use<> {
        let wanted = context.wanted.saturating_sub(context.outstanding);
        let numbers = (self.planned..1 << self.bits).take(wanted);
        self.planned += numbers.len() as u32;
        let len = POSITIONS.end >> self.bits;
        numbers.map(move |number| {
            let start = Position::from(number.reverse_bits()) * (POSITIONS.end >> u32::BITS);
            start..start + len
        })
    }

    /// Takes in the `tours` of `range`, less its `remainder`, which must be its end.
    pub(super) fn absorb<'a>(
        &mut self,
        range: &Range<Position>,
        mut remainder: impl DoubleEndedIterator<Item = &'a Range<Position>>,
        tours: BigUint,
    ) -> Result<(), Malformed> {
        let reached = remainder.try_rfold(range.end, |end, part| {
            (part.end == end && range.start <= part.start && part.start < end).then_some(part.start)
        });
        let reached =
            reached.ok_or_else(|| Malformed("the remainder is not the end of its shard".into()))?;
        self.covered += reached - range.start;
        self.tours += tours;
        Ok(())
    }

    pub(super) fn is_done(&self) -> bool {
        self.covered == POSITIONS.end
    }

    pub(super) fn status(&self) -> Status {
        if self.is_done() {
            Status::Done
        } else {
            Status::Searching
        }
    }

    /// The summary, which has no figure for the tours until it is exact. `types` are the classes
    /// of each type of symmetry, if those are counted.
    pub(super) fn summary(
        &self,
        question: &Question,
        types: Option<Vec<(String, u64)>>,
    ) -> Summary {
        let fraction = self.covered as f64 / POSITIONS.end as f64;
        let (tours, directed) = (&self.tours, &self.tours * 2u8);
        // A path that must start somewhere, or has one square, has only one direction.
        let reversible = question.ends().is_empty() && question.shape().area() > 1;
        let mut headline = match (self.is_done(), question.is_closed()) {
            (false, _) => "not yet counted".into(),
            (true, true) => format!("exact count: {tours} closed tours"),
            (true, false) if reversible => {
                format!("exact count: {tours} open tours, or {directed} with directions")
            }
            (true, false) => format!("exact count: {tours} open tours"),
        };
        let exact = |count: &BigUint| self.is_done().then(|| count.clone());
        let answer = CountAnswer {
            question: question.clone(),
            count: exact(tours),
            directed: exact(if reversible { &directed } else { tours }),
            classify: types.is_some(),
            types: types.filter(|_| self.is_done()),
        };
        headline.extend(
            answer
                .classes()
                .map(|classes| format!(", in {classes} classes")),
        );
        Summary::new(headline, Answer::Count(answer)).done(Some(fraction))
    }
}

/// `range` in at most `pieces` parts, none empty.
pub(super) fn split(
    range: Range<Position>,
    pieces: usize,
) -> impl Iterator<Item = Range<Position>> {
    let len = (range.end - range.start).div_ceil(pieces as Position);
    let cut = move |piece| range.end.min(range.start + piece * len);
    let parts = (0..pieces as Position).map(move |piece| cut(piece)..cut(piece + 1));
    parts.filter(|part| !part.is_empty())
}
