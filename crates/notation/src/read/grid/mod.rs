//! The forms with a sign or a number on each square.

pub mod cover;
pub mod entry;
pub mod matrix;
pub mod row;
pub mod signs;
pub mod table;
