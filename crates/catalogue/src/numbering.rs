use std::fmt;

use knights_board::Board;

/// Which board each term is for: `step`·n − `shift` columns, and as many rows unless those are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Numbering {
    pub rows: Option<u32>,
    pub step: u32,
    pub shift: u32,
}

impl Numbering {
    /// The index of a board's term, if it has one.
    pub fn n(self, board: Board) -> Option<u32> {
        let place = board.cols() + self.shift;
        let fits =
            board.rows() == self.rows.unwrap_or(board.cols()) && place.is_multiple_of(self.step);
        fits.then_some(place / self.step)
    }

    /// The columns of the board of term `n`.
    pub const fn cols(self, n: u32) -> u32 {
        self.step * n - self.shift
    }
}

/// As the OEIS writes it, such as `3 X 2n`.
impl fmt::Display for Numbering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cols = match (self.step, self.shift) {
            (1, 0) => "n".into(),
            (step, 0) => format!("{step}n"),
            (_, shift) => format!("(n-{shift})"),
        };
        let rows = self.rows.map_or(cols.clone(), |rows| rows.to_string());
        write!(f, "{rows} X {cols}")
    }
}
