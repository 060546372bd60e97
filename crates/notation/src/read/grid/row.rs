//! A line of a grid as its cells.

use std::collections::HashSet;

use crate::read::grid::signs::are_signs;

/// A word of a row, or the nothing between two delimiters.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Byte offsets in the line.
    pub start: u32,
    pub end: u32,
}

impl Field {
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }
}

#[derive(Clone, Debug)]
pub struct GridRow<'a> {
    pub text: &'a str,
    pub cells: Vec<Field>,
    /// Whether commas, tabs or bars part the cells, so that one can be empty.
    pub delimited: bool,
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '│' | '║' | '┃')
}

fn is_delimiter(c: char) -> bool {
    matches!(c, ',' | ';' | '\t' | '&') || is_bar(c)
}

fn is_padding(c: char) -> bool {
    c.is_whitespace()
        || matches!(
            c,
            '"' | '\''
                | '['
                | ']'
                | '('
                | ')'
                | '{'
                | '}'
                | '\\'
                | '>'
                | '→'
                | '\u{200b}'
                | '\u{feff}'
        )
}

/// A whole number, as a spreadsheet (`12.0`), NumPy (`1.2e+01`, `1E+01`) or a label (`12:`) may spell it.
pub fn number(word: &str) -> Option<u32> {
    if let Ok(plain) = word.parse() {
        return Some(plain);
    }
    let whole = match word.split_once('.') {
        Some((whole, zeros)) if zeros.len() < 3 && zeros.bytes().all(|byte| byte == b'0') => whole,
        _ if word.bytes().any(|byte| byte.eq_ignore_ascii_case(&b'e')) => {
            let real: f64 = word.parse().ok()?;
            return (f64::from(real as u32) == real).then_some(real as u32);
        }
        _ => word.strip_suffix(['-', ':']).unwrap_or(word),
    };
    whole.parse().ok()
}

impl<'a> GridRow<'a> {
    pub fn new(text: &'a str) -> Self {
        let (mut cells, mut delimited, mut filled, mut word) = (Vec::new(), false, false, None);
        let text = text.trim_end_matches("\\hline");
        // A spreadsheet adds commas to a boxed row, and they part nothing.
        let is_boxed = text.trim_start_matches(is_padding).starts_with(is_bar);
        for (at, c) in text.char_indices().chain([(text.len(), ' ')]) {
            let (at, delimits) = (at as u32, is_bar(c) || is_delimiter(c) && !is_boxed);
            let is_arrow = c == '-' && text[at as usize..].starts_with("->");
            if !is_delimiter(c) && !is_padding(c) && !is_arrow {
                word.get_or_insert(at);
            } else if let Some(start) = word.take() {
                cells.push(Field { start, end: at });
                filled = true;
            }
            if delimits {
                let is_border = is_bar(c) && !delimited;
                if !filled && !is_border {
                    cells.push(Field { start: at, end: at });
                }
                (delimited, filled) = (true, false);
            }
        }
        if delimited && !filled && !is_boxed && !text.trim_end().ends_with(is_bar) {
            cells.push(Field {
                start: text.len() as u32,
                end: text.len() as u32,
            });
        }
        Self {
            text,
            cells,
            delimited,
        }
    }

    /// The cell's text, with a sign for each word that programming languages use as one.
    pub fn word(&self, cell: Field) -> &'a str {
        match &self.text[cell.start as usize..cell.end as usize] {
            word if word.len() < 2
                || word.as_bytes()[0].is_ascii_digit()
                || self.cells.len() < 2 =>
            {
                word
            }
            "true" | "True" | "TRUE" => "N",
            "false" | "False" | "FALSE" => ".",
            "null" | "None" | "nil" | "nan" | "NaN" | "NA" => "",
            word => word,
        }
    }

    /// The cells that are not empty.
    pub fn words(&self) -> impl DoubleEndedIterator<Item = &'a str> + Clone {
        let words = self.cells.iter().map(|&cell| self.word(cell));
        words.filter(|word| !word.is_empty())
    }

    /// The words that are neither numbers nor signs.
    pub fn strays(&self) -> impl Iterator<Item = &'a str> {
        self.words().filter(|word| !is_square(word))
    }

    /// How many squares the row shows.
    pub fn width(&self) -> usize {
        self.words()
            .map(|word| {
                if is_packed(word) {
                    word.chars().count()
                } else {
                    1
                }
            })
            .sum()
    }

    /// Whether this can only be squares, and too many for a pair.
    pub fn is_row(&self) -> bool {
        self.strays().next().is_none() && self.width() > 2
    }

    /// Whether this is a row like the `other`, with a slip of the finger in it.
    pub fn resembles(&self, other: &str) -> bool {
        let other = GridRow::new(other);
        let (words, others): (Vec<_>, Vec<_>) = (self.words().collect(), other.words().collect());
        let has_numbers = !others.iter().all(|word| are_signs(word));
        let fits =
            |c: char| has_numbers && c.is_ascii_digit() || are_signs(c.encode_utf8(&mut [0; 4]));
        let wrong: Vec<_> = self
            .strays()
            .flat_map(str::chars)
            .filter(|&c| !fits(c))
            .collect();
        let is_one_sign = wrong
            .first()
            .is_some_and(|first| wrong.iter().all(|c| c == first));
        let is_mostly_squares = 2 * self.strays().count() < words.len();
        let letters = || words.iter().flat_map(|word| word.chars());
        let is_drawn_like_other = || {
            let alphabet: HashSet<_> = others
                .iter()
                .chain(&["N."])
                .flat_map(|word| word.chars())
                .collect();
            let signs = letters().filter(|c| alphabet.contains(c)).count();
            signs > 2 && 2 * signs > letters().count() && 2 * signs >= other.width()
        };
        match (&words[..], &others[..]) {
            _ if !has_numbers && is_drawn_like_other() => true,
            ([_], [other]) => {
                let length = letters().count();
                is_one_sign && length > 2 && length == other.chars().count()
            }
            _ if words.len() < 3 || is_count(self.words().skip(1).map_while(number)) => false,
            _ if words.len() == others.len() => is_mostly_squares || is_one_sign,
            // Blank cells, and a word before a number, change the count.
            _ => {
                is_mostly_squares
                    && self.delimited
                    && other.delimited
                    && self.cells.len().abs_diff(other.cells.len()) < 2
            }
        }
    }
}

/// Whether a word is a number, or signs for squares.
pub fn is_square(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit()) || number(word).is_some() || are_signs(word)
}

/// Whether a word is several squares with nothing between their signs.
pub fn is_packed(word: &str) -> bool {
    !matches!(word, "-1" | "10" | "11" | "0.0" | "1.0") && are_signs(word)
}

/// Whether the numbers count up from 0 or 1, or down to it. No line of a tour or cover does.
pub fn is_count(numbers: impl IntoIterator<Item = u32>) -> bool {
    let mut numbers: Vec<_> = numbers.into_iter().collect();
    if numbers.first() > numbers.last() {
        numbers.reverse();
    }
    numbers.len() > 2
        && numbers[0] < 2
        && numbers
            .iter()
            .copied()
            .eq((numbers[0]..).take(numbers.len()))
}
