//! What the terms of a sequence measure, and the words for that.

use knights_board::{Board, CoverProblem, Piece, Rule};

use crate::Numbering;

/// What is measured on each board. `knights table` takes these names, and shows these descriptions.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumString,
    strum::EnumMessage,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Quantity {
    /// The fewest pieces
    Covers,
    /// The optimal covers up to symmetry, as counted by `cover --method exact --all`
    Classes,
    /// All the optimal covers, from the same searches
    Total,
    /// The undirected tours, as counted by `count`
    Tours,
    /// The tours up to symmetry, as counted by `count --classes`
    TourClasses,
    /// The tours with a left-right mirror, as counted by `count --symmetry mirror`
    Mirrored,
    /// The closed tours that a half turn reverses, as counted by `count --symmetry half-turn`
    Reversed,
    /// Those that it shifts by half their length, from the same searches
    Shifted,
}

/// What the terms of a sequence are, whichever boards they are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    /// What is measured.
    pub quantity: Quantity,
    piece: Piece,
    rule: Rule,
    torus: bool,
    closed: bool,
}

impl Quantity {
    /// Whether it is about covers, and not about tours.
    pub const fn is_of_covers(self) -> bool {
        matches!(self, Self::Covers | Self::Classes | Self::Total)
    }
}

impl Subject {
    /// A `quantity` of covers like `problem`'s. With holes or fixed pieces, there is no sequence.
    pub fn covers(quantity: Quantity, problem: CoverProblem) -> Option<Self> {
        let CoverProblem {
            piece, rule, torus, ..
        } = problem;
        problem.is_bare().then_some(Self {
            rule,
            torus,
            ..Self::tours(quantity, piece, false)
        })
    }

    /// A `quantity` of a piece's tours.
    pub const fn tours(quantity: Quantity, piece: Piece, closed: bool) -> Self {
        Self {
            quantity,
            piece,
            rule: Rule::Plain,
            torus: false,
            closed,
        }
    }

    /// Reads words such as `covers knight plain torus` or `tours king closed`.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let mut words = text.split(' ');
        let (quantity, piece, sort) = (
            words.next()?.parse().ok()?,
            words.next()?.parse().ok()?,
            words.next()?,
        );
        let subject = Self::tours(quantity, piece, sort == "closed");
        let rule = if quantity.is_of_covers() {
            sort.parse().ok()?
        } else {
            Rule::Plain
        };
        Some(Self {
            rule,
            torus: words.next() == Some("torus"),
            ..subject
        })
    }

    /// The things that are counted, such as `smallest total camel covers`.
    pub fn noun(self) -> String {
        let rule = (self.rule != Rule::Plain).then_some(self.rule.name());
        let sort = if self.closed { "closed" } else { "open" };
        let words = match self.quantity {
            Quantity::Covers | Quantity::Total => ["", "smallest"],
            Quantity::Classes => ["classes of", "smallest"],
            Quantity::Tours => ["", sort],
            Quantity::TourClasses => ["classes of", sort],
            Quantity::Mirrored => ["left-right symmetric", sort],
            Quantity::Reversed => ["half-turn reversed", sort],
            Quantity::Shifted => ["half-turn shifted", sort],
        };
        let (piece, torus) = (self.piece.noun(), self.torus.then_some("torus"));
        let things = if self.quantity.is_of_covers() {
            "covers"
        } else {
            "tours"
        };
        let words = words
            .into_iter()
            .chain(rule)
            .chain([&*piece])
            .chain(torus)
            .chain([things]);
        Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ")
    }

    /// What a term is, to follow "a(n) is".
    pub fn definition(self, numbering: Numbering) -> String {
        let measure = if self.quantity == Quantity::Covers {
            "size of the"
        } else {
            "number of"
        };
        let undirected = if self.quantity.is_of_covers() {
            ""
        } else {
            ", without direction"
        };
        format!(
            "the {measure} {} of the {numbering} board{undirected}",
            self.noun()
        )
    }

    /// The numbering of a sequence that the OEIS lacks. As there, it leaves out the boards that have
    /// an odd number of squares, if those can have no closed tour.
    pub fn usual_numbering(self, rows: Option<u32>) -> Numbering {
        let skips =
            self.closed && self.piece.changes_colour() && rows.is_none_or(|rows| rows % 2 == 1);
        Numbering {
            rows,
            step: 1 + u32::from(skips),
            shift: 0,
        }
    }

    /// A board, and its transpose if that has the same term.
    pub fn ways_round(self, board: Board) -> impl Iterator<Item = Board> {
        let turned = (self.quantity != Quantity::Mirrored).then(|| board.transposed());
        [board].into_iter().chain(turned)
    }

    /// Far more is published on grid and king graphs, on symmetric tours, and on a knight's covers
    /// of oblong boards, than we have looked through.
    pub(crate) fn is_unsurveyed(self, board: Board) -> bool {
        let is_oblong = board.rows() != board.cols();
        self.piece.reach() == 1
            || (self.piece.is_knight() && self.quantity.is_of_covers() && is_oblong)
            || !(self.quantity.is_of_covers() || self.quantity == Quantity::Tours)
    }
}
