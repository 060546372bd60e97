//! Fitting output to a terminal. Output to a pipe or a file is never changed.

use std::{borrow::Cow, io, os::fd::AsFd};

use textwrap::{Options, WordSeparator, WordSplitter};

/// The columns of the terminal that `stream` goes to, if it goes to one.
fn width_of(stream: impl AsFd) -> Option<usize> {
    terminal_size::terminal_size_of(stream).map(|(width, _)| width.0.into())
}

/// The columns of standard output, if it is a terminal.
pub fn width() -> Option<usize> {
    width_of(io::stdout())
}

/// A line broken between words to fit `stream`. Later lines start with `indent` spaces. A long
/// number or path stays whole, so that it can be copied.
pub fn wrap(line: &str, indent: usize, stream: impl AsFd) -> Cow<'_, str> {
    let Some(width) = width_of(stream).filter(|&width| line.len() > width) else {
        return line.into();
    };
    let indent = " ".repeat(indent);
    let options = Options::new(width)
        .subsequent_indent(&indent)
        .break_words(false)
        .word_separator(WordSeparator::AsciiSpace)
        .word_splitter(WordSplitter::NoHyphenation);
    textwrap::fill(line, options).into()
}

/// The widths that make columns fit in `room`, given each one's whole width and its longest word.
/// The column with the most to spare gives way first.
pub fn narrow(columns: &[(usize, usize)], room: usize) -> Option<Vec<usize>> {
    let mut widths: Vec<_> = columns
        .iter()
        .map(|&(whole, least)| whole.min(room).max(least))
        .collect();
    while widths.iter().sum::<usize>() > room {
        let spare = |&at: &usize| widths[at] - columns[at].1;
        let widest = (0..widths.len())
            .max_by_key(spare)
            .filter(|at| spare(at) > 0)?;
        widths[widest] -= 1;
    }
    Some(widths)
}
