//! Reading the rows of a table around its damaged pages.
//!
//! SQLite stops at the first damaged page of a tree. But every page is the root of a smaller tree,
//! which it reads once the schema names that page as the table's root.

use std::{collections::BTreeMap, fs::File, os::unix::fs::FileExt, path::Path};

use knights_model::SearchId;
use rusqlite::{Connection, Row};

use crate::{Db, Error, Result, database::file};

/// The first byte of a page, from <https://sqlite.org/fileformat.html#b_tree_pages>.
const INTERIOR_PAGES: [u8; 2] = [2, 5];
const TABLE_LEAF: u8 = 13;
/// The bytes of the file's header, which come before the first page's own.
const HEADER: usize = 100;
/// SQLite builds no deeper tree.
const DEEPEST: u32 = 20;

/// Takes a row, perhaps more than once.
pub type Take<'a> = dyn FnMut(&Row) -> Result<()> + 'a;

/// A private copy of a damaged database. It is given a new schema, as its own may be damaged too.
pub struct Damaged {
    pub connection: Connection,
    /// The rows of each table, and of each search's log, where the old indexes could count them.
    pub row_counts: BTreeMap<String, u64>,
    pub log_lengths: BTreeMap<SearchId, u64>,
    roots: BTreeMap<String, u64>,
    file: File,
    page_size: u64,
    /// How many pages the original has.
    pages: u64,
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
        let old = open(copy)?;
        old.pragma_query_value(None, "user_version", |_| Ok(()))?;
        let page_size = old.pragma_query_value(None, "page_size", |row| row.get(0))?;
        let (row_counts, log_lengths) = (row_counts(Db(&old)), log_lengths(Db(&old)));
        // Closing moves the latest commits from the WAL into the file.
        drop(old);

        let file = File::options().read(true).write(true).open(copy)?;
        let pages = file.metadata()?.len() / page_size;
        let old_schema = set_schema_aside(&file, page_size)?;
        let emptied = open(copy)?;
        let version = file::schema_version(&emptied)?;
        emptied.pragma_update(None, "user_version", 0)?;
        drop(emptied);
        file::create(copy, version)?
            .execute_batch("CREATE TABLE old_schema (type, name, parent, root, sql)")?;
        let connection = open(copy)?;
        connection.execute_batch("PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF")?;
        let mut damaged = Self {
            connection,
            row_counts,
            log_lengths,
            roots: BTreeMap::new(),
            file,
            page_size,
            pages,
        };
        let mut roots = BTreeMap::new();
        damaged.read_tree("old_schema", old_schema, DEEPEST, &mut |row| {
            roots.extend(row.get("name").ok().zip(row.get("root").ok()));
            Ok(())
        })?;
        damaged.roots = roots;
        Ok(damaged)
    }

    /// Hands over every row that the table's root still leads to, and says whether that is all.
    pub fn read(&self, table: &str, take: &mut Take) -> Result<bool> {
        let root = self.roots.get(table);
        root.map_or(Ok(false), |&root| {
            self.read_tree(table, root, DEEPEST, take)
        })
    }

    /// Hands over the rows of every leaf in the file, as if they were the table's. Most are not.
    pub fn read_every_leaf(&self, table: &str, take: &mut Take) -> Result<()> {
        for page in 2..=self.pages {
            if self.page(page).is_some_and(|bytes| bytes[0] == TABLE_LEAF) {
                self.read_tree(table, page, 0, take)?;
            }
        }
        Ok(())
    }

    fn read_tree(&self, table: &str, root: u64, depth: u32, take: &mut Take) -> Result<bool> {
        if root < 2 || self.page(root).is_none() {
            return Ok(false);
        }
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
        let mut statement = self.connection.prepare(&query)?;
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

fn open(copy: &Path) -> Result<Connection> {
    let connection = file::reader(copy)?;
    // A writable schema also lets SQLite read a file that has been cut short.
    connection.execute_batch(
        "PRAGMA writable_schema = ON; PRAGMA locking_mode = EXCLUSIVE; PRAGMA cell_size_check = ON",
    )?;
    Ok(connection)
}

/// SQLite counts in an index, if the table has one.
fn row_counts(db: Db) -> BTreeMap<String, u64> {
    let query = "SELECT name FROM sqlite_schema WHERE type = 'table'";
    let tables: Vec<String> = db.all(query, [], |row| row.get(0)).unwrap_or_default();
    let count = |table: String| {
        let query = format!(r#"SELECT count(*) FROM "{}""#, table.replace('"', ""));
        Some((table, db.value(&query, []).ok()?))
    };
    tables.into_iter().filter_map(count).collect()
}

fn log_lengths(db: Db) -> BTreeMap<SearchId, u64> {
    let query = "SELECT search, count(*) FROM log GROUP BY search";
    let lengths = db.all(query, [], |row| row.try_into());
    lengths.unwrap_or_default().into_iter().collect()
}

/// Moves the schema's root to a new last page, whose number it returns, and leaves an empty schema.
fn set_schema_aside(file: &File, page_size: u64) -> Result<u64> {
    let mut first = vec![0; page_size as usize];
    file.read_exact_at(&mut first, 0)
        .map_err(|_| Error::NotOurs)?;
    // A new page must not take the number of one that was cut off, which the header still counts.
    let counted = u32::from_be_bytes([first[28], first[29], first[30], first[31]]);
    let last = u64::from(counted).max(file.metadata()?.len().div_ceil(page_size));
    let mut moved = first.clone();
    let cells = usize::from(u16::from_be_bytes([first[HEADER + 3], first[HEADER + 4]]));
    let own_header = if first[HEADER] == TABLE_LEAF { 8 } else { 12 };
    moved.copy_within(HEADER..first.len().min(HEADER + own_header + 2 * cells), 0);
    file.write_all_at(&moved, last * page_size)?;

    let [high, low] = (page_size as u16).to_be_bytes();
    first[HEADER..][..8].copy_from_slice(&[TABLE_LEAF, 0, 0, 0, 0, high, low, 0]);
    // No WAL, no count of pages and no free pages.
    first[18..20].fill(1);
    first[28..40].fill(0);
    file.write_all_at(&first, 0)?;
    Ok(last + 1)
}
