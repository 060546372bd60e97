//! A lower bound for all sizes of a board at once.

use crate::Problem;

/// On m×n, no solution is smaller than (`per_square`·mn + `per_line`·(m + n) + `constant`) /
/// `divisor`.
///
/// ```
/// let formula = knights_board::BoundFormula {
///     series: "cover *".into(),
///     least_side: 1,
///     per_square: 1,
///     per_line: 0,
///     constant: 0,
///     divisor: 9,
/// };
/// assert_eq!(formula.bound(&"cover 8x8 total".parse()?), Some(8));
/// assert_eq!(formula.bound(&"cover 8x8 torus".parse()?), None);
/// # Ok::<(), knights_board::ParseError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct BoundFormula {
    /// The [`Problem::series`] that it is about.
    pub series: String,
    /// It holds only if both sides are at least this long.
    pub least_side: u32,
    pub per_square: i64,
    pub per_line: i64,
    pub constant: i64,
    pub divisor: i64,
}

impl BoundFormula {
    /// Its bound on a problem, if it holds there.
    pub fn bound(&self, problem: &Problem) -> Option<u32> {
        let board = problem.board().canonical();
        let key = self.series.replacen('*', &board.to_string(), 1);
        if board.rows() < self.least_side || !problem.bounded_by().contains(&key) {
            return None;
        }
        let [rows, cols] = [board.rows(), board.cols()].map(i128::from);
        let [per_square, per_line, constant, divisor] =
            [self.per_square, self.per_line, self.constant, self.divisor].map(i128::from);
        let sum = per_square * rows * cols + per_line * (rows + cols) + constant;
        let rounded_up = (sum + divisor - 1).checked_div(divisor)?;
        Some(rounded_up.clamp(0, u32::MAX.into()) as u32)
    }
}
