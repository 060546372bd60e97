//! The forms that give squares or moves one after another.

pub mod brackets;
pub mod digits;
pub mod fen;
pub mod names;
pub mod numbers;
pub mod pairs;
pub mod squares;
pub mod variables;
