//! Symmetry classes of tours, counted without storing any: each is counted at its least member.

use std::cmp::Ordering;

use knights_board::Symmetry;
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::{Enumerator, Visit, enumerate::NONE};

/// The symmetries that map an undirected tour to itself.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[strum(serialize_all = "kebab-case")]
pub enum SymmetryType {
    /// All eight.
    Full,
    /// The turns.
    QuarterTurn,
    /// Both reflections in the middle lines, and so the half turn.
    TwoMirrors,
    /// Both reflections in the diagonals, and so the half turn.
    TwoDiagonals,
    /// The half turn alone.
    HalfTurn,
    /// One reflection in a middle line.
    Mirror,
    /// One reflection in a diagonal.
    Diagonal,
    /// None but the identity.
    None,
}

impl SymmetryType {
    /// The name that users see.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The type of the group that this one and `symmetry` generate.
    pub(super) fn with(self, symmetry: Symmetry) -> Self {
        let other = match symmetry {
            Symmetry::Identity => return self,
            Symmetry::FlipLeftRight | Symmetry::FlipTopBottom => Self::Mirror,
            Symmetry::Transpose | Symmetry::AntiTranspose => Self::Diagonal,
            Symmetry::HalfTurn => Self::HalfTurn,
            Symmetry::QuarterTurn | Symmetry::ThreeQuarterTurn => Self::QuarterTurn,
        };
        match (self.min(other), self.max(other)) {
            (only, Self::None) => only,
            (Self::QuarterTurn, Self::QuarterTurn | Self::HalfTurn) => Self::QuarterTurn,
            (Self::TwoMirrors, Self::HalfTurn | Self::Mirror)
            | (Self::HalfTurn | Self::Mirror, Self::Mirror) => Self::TwoMirrors,
            (Self::TwoDiagonals, Self::HalfTurn | Self::Diagonal)
            | (Self::HalfTurn | Self::Diagonal, Self::Diagonal) => Self::TwoDiagonals,
            _ => Self::Full,
        }
    }
}

/// Picks one tour from each class, under the symmetries that keep the holes and the given ends.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use knights_board::{Board, Budget, Shape};
/// use knights_tour::{Question, count::{Classifier, Enumerator, POSITIONS}};
///
/// let enumerator = Enumerator::new(&Question::closed(Shape::full(Board::new(6, 6))))?;
/// let (classifier, mut classes) = (Classifier::new(&enumerator), 0);
/// enumerator.visit(POSITIONS, &Budget::unlimited(), |visit| {
///     classes += u32::from(classifier.representative(visit).is_some());
///     ControlFlow::Continue(())
/// });
/// assert_eq!(classes, 1245);
/// # Ok::<(), knights_tour::TourRefusal>(())
/// ```
#[derive(Clone, Debug)]
pub struct Classifier {
    maps: Vec<Map>,
}

#[derive(Clone, Debug)]
struct Map {
    symmetry: Symmetry,
    /// The image of each vertex, and of [`NONE`].
    image: [u8; 256],
    preimage: Vec<u8>,
}

impl Classifier {
    /// The classifier for the tours that `enumerator` visits.
    pub fn new(enumerator: &Enumerator) -> Self {
        let Enumerator {
            question, squares, ..
        } = enumerator;
        let map = |&symmetry: &Symmetry| {
            let (mut image, mut preimage) = ([NONE; 256], vec![0; squares.len()]);
            for (vertex, &square) in squares.iter().enumerate() {
                let target = symmetry.apply(question.board(), square);
                let target = squares.partition_point(|&other| other < target);
                (image[vertex], preimage[target]) = (target as u8, vertex as u8);
            }
            Map {
                symmetry,
                image,
                preimage,
            }
        };
        let maps = question.symmetries()[1..].iter().map(map).collect();
        Self { maps }
    }

    /// The tour's symmetry type, if it is the one that stands for its class.
    pub fn representative(&self, visit: Visit) -> Option<SymmetryType> {
        let links = visit.links();
        self.maps.iter().try_fold(SymmetryType::None, |kind, map| {
            let image = map.preimage.iter().map(|&vertex| {
                let [a, b] = links[usize::from(vertex)].map(|other| map.image[usize::from(other)]);
                [a.min(b), a.max(b)]
            });
            match image.cmp(links[..map.preimage.len()].iter().copied()) {
                Ordering::Less => None,
                Ordering::Equal => Some(kind.with(map.symmetry)),
                Ordering::Greater => Some(kind),
            }
        })
    }
}
