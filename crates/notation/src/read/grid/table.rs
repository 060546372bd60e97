//! The rows of a grid, without the titles, borders and labels that people put round it.

use std::collections::HashMap;

use knights_board::Board;

use crate::read::{
    Result, excerpt,
    grid::{
        entry::is_end_mark,
        row::{Field, GridRow, is_count, is_packed, number},
    },
    line::TextLine,
    refuse,
};

/// The rows of a grid. There is at least one.
#[derive(Debug)]
pub struct Table<'a> {
    pub rows: Vec<GridRow<'a>>,
    /// The line that each row is on.
    pub lines: Vec<usize>,
}

impl<'a> Table<'a> {
    pub fn new(lines: &[TextLine<'a>]) -> Result<Self> {
        let mut rows: Vec<_> = lines.iter().map(|line| GridRow::new(line.text)).collect();
        for (row, line) in rows.iter().zip(lines) {
            if let Some(stray) = row.strays().find(|word| !is_end_mark(word)) {
                refuse!(
                    "line {}: {} is not a number, a knight (N) or an empty square (.)",
                    line.number,
                    excerpt(stray)
                );
            }
        }
        if let [line] = lines {
            // MATLAB, MiniZinc and a list of strings put all the rows on one line.
            let cut = |separator| {
                let rows = line.text.split(separator).map(GridRow::new);
                let rows = rows.filter(|row| row.words().next().is_some());
                rows.map(|row| row.is_row().then_some(row))
                    .collect::<Option<Vec<_>>>()
                    .filter(|rows| rows.len() > 1)
            };
            rows = [';', '|', ','].into_iter().find_map(cut).unwrap_or(rows);
        }
        let lines = lines
            .iter()
            .cycle()
            .take(rows.len())
            .map(|line| line.number)
            .collect();
        Ok(Self { rows, lines })
    }

    /// Whether the grid holds visit numbers, as against knights.
    pub fn holds_visits(&self) -> bool {
        let is_binary = |word: &str| word.bytes().all(|byte| matches!(byte, b'0' | b'1'));
        let is_visit =
            |word: &str| !is_binary(word) && number(word).is_some_and(|number| number > 1);
        let mut words = self.rows.iter().flat_map(GridRow::words);
        let is_one_square = words.clone().filter(|&word| word != "#").eq(["1"]);
        is_one_square || words.any(is_visit)
    }

    /// Removes row and column numbers.
    pub fn without_labels(mut self) -> Self {
        fn counts<'a>(words: impl Iterator<Item = &'a str>) -> bool {
            words
                .map(number)
                .collect::<Option<Vec<_>>>()
                .is_some_and(is_count)
        }
        if self.rows.len() > 1 && counts(self.rows[0].words()) {
            self.rows.remove(0);
            self.lines.remove(0);
        }
        if self.rows.len() > 1 && counts(self.rows[self.rows.len() - 1].words()) {
            self.rows.pop();
        }
        let worded = |row: &&mut GridRow| row.words().next().is_some();
        if counts(self.rows.iter().filter_map(|row| row.words().next())) {
            for row in self.rows.iter_mut().filter(worded) {
                row.cells.drain(
                    ..=row
                        .cells
                        .iter()
                        .position(|cell| !cell.is_empty())
                        .unwrap_or(0),
                );
            }
        }
        if counts(self.rows.iter().filter_map(|row| row.words().next_back())) {
            for row in self.rows.iter_mut().filter(worded) {
                row.cells.truncate(
                    row.cells
                        .iter()
                        .rposition(|cell| !cell.is_empty())
                        .unwrap_or(0),
                );
            }
        }
        self
    }

    /// Gives each sign its own cell, where signs stand with nothing between them.
    pub fn sign_by_sign(mut self) -> Self {
        for row in &mut self.rows {
            let signs = |&cell: &Field| {
                let text = &row.text[cell.start as usize..cell.end as usize];
                let is_one = text.is_empty() || !is_packed(text);
                let each = text
                    .char_indices()
                    .filter(move |_| !is_one)
                    .map(move |(at, c)| {
                        let start = cell.start + at as u32;
                        Field {
                            start,
                            end: start + c.len_utf8() as u32,
                        }
                    });
                each.chain(is_one.then_some(cell))
            };
            row.cells = row.cells.iter().flat_map(signs).collect();
        }
        self
    }

    /// The rows as entries. If they differ in length, a `blank` goes wherever the columns line up
    /// round a space. With `pad` it does so in any case, and fills up each short row too.
    pub fn filled<T: Clone>(
        &self,
        entry: impl Fn(&'a str) -> T,
        blank: T,
        pad: bool,
    ) -> Vec<Vec<T>> {
        let is_ragged = self
            .rows
            .iter()
            .any(|row| row.cells.len() != self.rows[0].cells.len());
        let edges: [fn(Field) -> u32; 2] = [|cell| cell.end, |cell| cell.start];
        let columns = edges
            .into_iter()
            .filter(|_| is_ragged || pad)
            .find_map(|edge| self.aligned(edge));
        let place = |row: &GridRow<'a>| {
            let mut entries = Vec::with_capacity(row.cells.len());
            for &cell in &row.cells {
                if let Some(column) = &columns {
                    entries.resize(column(cell), blank.clone());
                }
                entries.push(entry(row.word(cell)));
            }
            entries
        };
        let mut rows: Vec<_> = self.rows.iter().map(place).collect();
        let widest = rows.iter().map(Vec::len).max().unwrap_or(0);
        if (pad || columns.is_some()) && self.is_dense(widest) {
            rows.iter_mut()
                .for_each(|row| row.resize(widest, blank.clone()));
        }
        rows
    }

    /// The column of each cell, if their edges line up as in a printed table and some row skips one.
    fn aligned(&self, edge: fn(Field) -> u32) -> Option<impl Fn(Field) -> usize + use<>> {
        let cells = || self.rows.iter().flat_map(|row| row.cells.iter().copied());
        let pairs = self.rows.iter().flat_map(|row| row.cells.windows(2));
        let pitch = pairs
            .map(|pair| edge(pair[1]) - edge(pair[0]))
            .min()
            .filter(|&pitch| pitch > 0)?;
        let first = cells().map(edge).min()?;
        let column = move |cell| ((edge(cell) - first) / pitch) as usize;
        let fits = |cell: Field| {
            (edge(cell) - first).is_multiple_of(pitch) && cell.end - cell.start <= pitch
        };
        let skips = |row: &GridRow| {
            row.cells
                .last()
                .is_some_and(|&last| column(last) >= row.cells.len())
        };
        let is_aligned = !self.rows.iter().any(|row| row.delimited)
            && cells().all(fits)
            && self.rows.iter().any(skips)
            && self.is_dense(cells().map(column).max()? + 1);
        is_aligned.then_some(column)
    }

    /// Whether rows of this width would take memory in proportion to the file.
    fn is_dense(&self, width: usize) -> bool {
        let cells: usize = self.rows.iter().map(|row| row.cells.len()).sum();
        width * self.rows.len() <= 64 * cells
    }

    /// Removes the empty rows, and the empty columns on either side, that a spreadsheet saves.
    pub fn without_margins(mut self) -> Result<Self> {
        let rows = self.rows.into_iter().zip(self.lines);
        (self.rows, self.lines) = rows.filter(|(row, _)| row.words().next().is_some()).unzip();
        let filled = |cell: &Field| !cell.is_empty();
        let left = self
            .rows
            .iter()
            .filter_map(|row| row.cells.iter().position(filled))
            .min();
        let right = self
            .rows
            .iter()
            .filter_map(|row| row.cells.iter().rposition(filled))
            .max();
        let (Some(left), Some(right)) = (left, right) else {
            refuse!("found only row or column numbers, and no grid");
        };
        for row in &mut self.rows {
            row.cells.truncate(right + 1);
            row.cells.drain(..left);
        }
        Ok(self)
    }
}

/// The board with a row for each of `widths`, and as many columns as most rows have.
pub fn board(widths: impl ExactSizeIterator<Item = usize>) -> Result<Board> {
    let (rows, mut tally) = (widths.len(), HashMap::new());
    widths.for_each(|width| *tally.entry(width).or_insert(0usize) += 1);
    let cols = tally
        .into_iter()
        .max_by_key(|&(width, count)| (count, width))
        .map_or(0, |(width, _)| width);
    Ok(format!("{rows}x{cols}").parse()?)
}

/// The board of a `table` whose rows must all have the same number of squares.
pub fn rectangle(
    table: &Table,
    widths: impl ExactSizeIterator<Item = usize> + Clone,
) -> Result<Board> {
    let board = board(widths.clone())?;
    let cols = board.cols() as usize;
    if let Some((width, line)) = widths.zip(&table.lines).find(|&(width, _)| width != cols) {
        refuse!(
            "line {line} has {width} squares where other rows have {cols}: give every square a sign, such as . for an empty one"
        );
    }
    Ok(board)
}
