//! Reading the rows of a table around its damaged pages.
//!
//! SQLite stops at the first damaged page of a tree. But every page is the root of a smaller tree,
//! which it reads once the schema names that page as the table's root.

use std::{fs::File, os::unix::fs::FileExt, path::Path};

use rusqlite::{Connection, Row};

use crate::{Error, Result};

/// The first byte of a page, from <https://sqlite.org/fileformat.html#b_tree_pages>.
const INTERIOR_PAGES: [u8; 2] = [2, 5];
const TABLE_LEAF: u8 = 13;
/// SQLite builds no deeper tree.
const DEEPEST: u32 = 20;

/// Takes a row, perhaps more than once.
pub type Take<'a> = dyn FnMut(&Row) -> Result<()> + 'a;

/// A private copy of a damaged database, whose schema this changes.
pub struct Damaged {
    pub connection: Connection,
    file: File,
    page_size: u64,
}

impl Damaged {
    pub fn copy(original: &Path, copy: &Path) -> Result<Self> {
        let original = original.canonicalize()?;
        for ending in ["", "-wal"] {
            let [from, to] = [&*original, copy].map(|path| {
                let mut name = path.as_os_str().to_owned();
                name.push(ending);
                name
            });
            if Path::new(&from).exists() {
                std::io::copy(&mut File::open(from)?, &mut File::create(to)?)?;
            }
        }
        let connection = crate::file::reader(copy)?;
        // A writable schema also lets SQLite read a file that has been cut short. Leaving WAL mode
        // moves the latest commits into the file.
        connection.execute_batch(
            "PRAGMA writable_schema = ON; PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;
             PRAGMA journal_mode = OFF; PRAGMA cell_size_check = ON",
        )?;
        Ok(Self {
            page_size: connection.pragma_query_value(None, "page_size", |row| row.get(0))?,
            connection,
            file: File::open(copy)?,
        })
    }

    /// Hands over every row that the table's root still leads to, and says whether that is all.
    pub fn read(&self, table: &str, take: &mut Take) -> Result<bool> {
        let root = self.connection.query_row(
            "SELECT rootpage FROM sqlite_schema WHERE name = ?",
            [table],
            |row| row.get(0),
        )?;
        self.read_tree(table, root, DEEPEST, take)
    }

    /// Hands over the rows of every leaf in the file, as if they were the table's. Most are not.
    pub fn read_every_leaf(&self, table: &str, take: &mut Take) -> Result<()> {
        for page in 2..=self.file.metadata()?.len() / self.page_size {
            if self.page(page).is_some_and(|bytes| bytes[0] == TABLE_LEAF) {
                self.read_tree(table, page, 0, take)?;
            }
        }
        Ok(())
    }

    fn read_tree(&self, table: &str, root: u64, depth: u32, take: &mut Take) -> Result<bool> {
        self.connection.execute(
            "UPDATE sqlite_schema SET rootpage = ? WHERE name = ?",
            (root, table),
        )?;
        self.connection
            .execute_batch("PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON")?;
        if self.scan(table, "", take)? {
            return Ok(true);
        }
        // A table without rowids has rows in its interior pages too, and only a scan reaches those.
        let backwards: Option<String> = self.connection.query_row(
            "SELECT 'ORDER BY ' || group_concat(name || ' DESC' ORDER BY pk)
             FROM pragma_table_info(?) WHERE pk > 0",
            [table],
            |row| row.get(0),
        )?;
        self.scan(table, &backwards.unwrap_or_default(), take)?;
        if depth > 0 {
            for child in self.children(root).unwrap_or_default() {
                self.read_tree(table, child, depth - 1, take)?;
            }
        }
        Ok(false)
    }

    /// Says whether it reached the end.
    fn scan(&self, table: &str, order: &str, take: &mut Take) -> Result<bool> {
        let query = format!("SELECT * FROM {table} NOT INDEXED {order}");
        // The table is gone if its root is past the end of the file.
        let Ok(mut statement) = self.connection.prepare(&query) else {
            return Ok(false);
        };
        let mut rows = statement.raw_query();
        loop {
            match rows.next().map_err(Error::from) {
                Ok(Some(row)) => take(row)?,
                Ok(None) => return Ok(true),
                Err(Error::Corrupt(_)) => return Ok(false),
                Err(error) => return Err(error),
            }
        }
    }

    /// The pages that an interior page points to: one from each cell, and one from its header.
    fn children(&self, page: u64) -> Option<Vec<u64>> {
        let bytes = self.page(page).filter(|b| INTERIOR_PAGES.contains(&b[0]))?;
        let short = |at: usize| Some(u16::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into());
        let pointer = |at: usize| Some(u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?).into());
        let cells = (0..short(3)?).filter_map(|cell: usize| short(12 + 2 * cell));
        let children = cells.chain([8]).filter_map(pointer);
        Some(
            children
                .filter(|&child| child > 1 && child != page)
                .collect(),
        )
    }

    fn page(&self, page: u64) -> Option<Vec<u8>> {
        let mut bytes = vec![0; self.page_size as usize];
        let start = page.checked_sub(1)? * self.page_size;
        self.file.read_exact_at(&mut bytes, start).ok()?;
        Some(bytes)
    }
}
