//! The signs that stand for knights and empty squares.

use std::sync::LazyLock;

/// Signs that can only be knights.
pub const KNIGHTS: &str = "nk♘♞";
/// Other signs for a knight. Each is one only if no sign before it is in the grid.
pub const MARKS: &str = "x*@#●■1";
/// Signs for an empty square. Beside another of them, `o` is a knight.
pub const BLANKS: &str = "o0.-_+·•○□–—… ";

pub fn are_signs(word: &str) -> bool {
    /// A bit for each sign that is ASCII.
    static ASCII: LazyLock<u128> = LazyLock::new(|| {
        (0..128)
            .filter(|&code| is_sign(char::from(code)))
            .map(|code| 1 << code)
            .sum()
    });
    fn is_sign(c: char) -> bool {
        [KNIGHTS, MARKS, BLANKS]
            .iter()
            .any(|set| set.contains(c.to_ascii_lowercase()))
    }
    let ascii = *ASCII;
    word.chars().all(|c| {
        if c.is_ascii() {
            ascii >> c as u32 & 1 == 1
        } else {
            is_sign(c)
        }
    })
}

/// Whether the word has a sign for an empty square or for a knight, neither of which is a hole.
pub fn shows_a_square(word: &str) -> bool {
    word.chars()
        .map(|c| c.to_ascii_lowercase())
        .any(|c| KNIGHTS.contains(c) || BLANKS.contains(c))
}
