/// A line of the file, or a row of an array, or a whole JSON value.
#[derive(Clone, Copy, Debug)]
pub struct TextLine<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    /// How many blank lines, borders, comments and titles stand just above it.
    pub gap: u16,
    /// Whether a label has been cut from its start.
    pub labelled: bool,
}

/// The number of line ends in `text`, whichever system wrote them.
pub fn line_ends(text: &str) -> usize {
    let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
    ends.filter(|&at| !text[at..].starts_with("\r\n")).count()
}
