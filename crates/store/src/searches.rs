use knights_board::Board;
use rusqlite::{Row, params, types::Type};

use crate::{
    Db, Harvest, Millis, Result, board,
    sealed::{Unsealed, seal},
    text_enum,
};

/// A search's number. It is never used again.
pub type SearchId = i64;

text_enum! {
    /// Where a search is in its life.
    Stage {
        /// Workers get its shards.
        Open = "open",
        /// It keeps its place.
        Paused = "paused",
        /// Nothing is left to search.
        Done = "done",
        /// Its owner has ended it.
        Cancelled = "cancelled",
        /// A shard has failed three times, or its claim is refuted.
        Failed = "failed",
    }
}

/// A search, without its state.
#[derive(Clone, Debug, PartialEq)]
pub struct SearchRow {
    /// Its number.
    pub id: SearchId,
    /// The name of its kind.
    pub kind: String,
    /// The kernel version that began it.
    pub version: u32,
    /// The question.
    pub spec: String,
    /// The board the way round that it was last asked for.
    pub asked: Board,
    /// When it began.
    pub created_at: Millis,
    /// Where it stops for now.
    pub goal: String,
    /// Where it is in its life.
    pub stage: Stage,
    /// Whether it goes on with no command attending.
    pub detached: bool,
    /// When it pauses unless a command is heard of.
    pub deadline: Option<Millis>,
    /// How much longer workers may be on it before it pauses.
    pub millis_left: Option<Millis>,
    /// The moment up to which that time has been charged.
    pub charged_at: Millis,
    /// Its weight in the sharing of workers.
    pub priority: u32,
    /// The worker time that it has had, over its priority.
    pub share: f64,
    /// Its shards, replays aside.
    pub outstanding: usize,
    /// How many shards were ever planned, which gives the next its rank.
    pub planned: u64,
    /// Slices absorbed.
    pub shards_done: u64,
    /// Their units of work.
    pub work: u128,
    /// Their time on workers.
    pub busy_micros: u64,
    /// Their solutions.
    pub harvest: Harvest,
    /// Why it failed.
    pub failure: Option<String>,
}

/// Which searches to list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Those that are open.
    Open,
    /// All the others.
    Stopped,
    /// Those whose kind's name starts with this.
    Kind(&'static str),
    /// Those on this canonical board, either way round.
    Board(Board),
}

fn search_row(row: &Row) -> rusqlite::Result<SearchRow> {
    let work = row.get_ref(16)?.as_str()?.parse();
    Ok(SearchRow {
        id: row.get(0)?,
        kind: row.get(1)?,
        version: row.get(2)?,
        spec: row.get(3)?,
        asked: board(row, 4)?,
        created_at: row.get(6)?,
        goal: row.get(7)?,
        stage: row.get(8)?,
        detached: row.get(9)?,
        deadline: row.get(10)?,
        priority: row.get(11)?,
        share: row.get(12)?,
        outstanding: row.get(13)?,
        planned: row.get(14)?,
        shards_done: row.get(15)?,
        work: work.map_err(|error| {
            rusqlite::Error::FromSqlConversionFailure(16, Type::Text, Box::new(error))
        })?,
        busy_micros: row.get(17)?,
        harvest: Harvest {
            size: row.get(18)?,
            classes: row.get(19)?,
            members: row.get(20)?,
            distinct: row.get(21)?,
        },
        failure: row.get(22)?,
        millis_left: row.get(23)?,
        charged_at: row.get(24)?,
    })
}

impl Db<'_> {
    /// Adds a paused search.
    pub fn create_search(
        self,
        kind: &str,
        version: u32,
        spec: &str,
        asked: Board,
        state: &[u8],
        now: Millis,
    ) -> Result<SearchId> {
        let id = self.value(
            "INSERT INTO searches (kind, version, spec, asked_rows, asked_cols, created_at)
             VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
            params![kind, version, spec, asked.rows(), asked.cols(), now],
        )?;
        self.execute(
            "INSERT INTO states (search, state) VALUES (?, ?)",
            params![id, seal(state)],
        )?;
        Ok(id)
    }

    /// The search with this number.
    pub fn search(self, id: SearchId) -> Result<Option<SearchRow>> {
        self.first("SELECT * FROM searches WHERE id = ?", [id], search_row)
    }

    /// The newest search of this question.
    pub fn latest_search(self, kind: &str, spec: &str) -> Result<Option<SearchRow>> {
        self.first(
            "SELECT * FROM searches WHERE kind = ? AND spec = ? ORDER BY id DESC LIMIT 1",
            [kind, spec],
            search_row,
        )
    }

    /// Up to `limit` searches with numbers above `after`.
    pub fn searches(self, after: SearchId, limit: usize) -> Result<Vec<SearchRow>> {
        self.all(
            "SELECT * FROM searches WHERE id > ? ORDER BY id LIMIT ?",
            params![after, limit],
            search_row,
        )
    }

    /// Up to `limit` searches with numbers below `before`, newest first.
    pub fn select_searches(
        self,
        selection: Selection,
        before: SearchId,
        limit: usize,
    ) -> Result<Vec<SearchId>> {
        let select = |condition, params: &[&dyn rusqlite::ToSql]| {
            let query = format!(
                "SELECT id FROM searches WHERE id < ?1 AND {condition} ORDER BY id DESC LIMIT ?2"
            );
            self.all(&query, &*[params![before, limit], params].concat(), |row| {
                row.get(0)
            })
        };
        match selection {
            Selection::Open => select("stage = 'open'", &[]),
            Selection::Stopped => select("stage != 'open'", &[]),
            Selection::Kind(prefix) => select("instr(kind, ?3) = 1", &[&prefix]),
            Selection::Board(board) => select(
                "min(asked_rows, asked_cols) = ?3 AND max(asked_rows, asked_cols) = ?4",
                params![board.rows(), board.cols()],
            ),
        }
    }

    /// The open searches, those that have had the least share first.
    pub fn open_searches(self) -> Result<Vec<SearchRow>> {
        self.all(
            "SELECT * FROM searches WHERE stage = 'open' ORDER BY share, id",
            [],
            search_row,
        )
    }

    /// The finished searches on a board, either way round.
    pub fn done_searches(self, board: Board) -> Result<Vec<SearchRow>> {
        self.all(
            "SELECT * FROM searches WHERE stage = 'done' AND (asked_rows, asked_cols) IN (VALUES (?1, ?2), (?2, ?1))",
            [board.rows(), board.cols()],
            search_row,
        )
    }

    /// The specs and states of the searches of one kernel on the boards nearest in area.
    pub fn neighbours(
        self,
        kind: &str,
        version: u32,
        board: Board,
    ) -> Result<Vec<(String, Vec<u8>)>> {
        self.all(
            "SELECT spec, state FROM searches JOIN states ON search = id
             WHERE kind = ? AND version = ? AND shards_done > 0
             ORDER BY abs(asked_rows * asked_cols - ?), id DESC LIMIT 16",
            params![kind, version, board.area()],
            |row| Ok((row.get(0)?, row.get::<_, Unsealed>(1)?.0)),
        )
    }

    /// Stores every field that can change.
    pub fn save_search(self, search: &SearchRow) -> Result<()> {
        let SearchRow { asked, harvest, .. } = search;
        self.execute(
            "UPDATE searches SET asked_rows = ?, asked_cols = ?, goal = ?, stage = ?, detached = ?, deadline = ?,
                 priority = ?, share = ?, outstanding = ?, planned = ?, shards_done = ?, work = ?, busy_micros = ?,
                 harvest_size = ?, harvest_classes = ?, harvest_members = ?, harvest_distinct = ?, failure = ?,
                 millis_left = ?, charged_at = ?
             WHERE id = ?",
            params![
                asked.rows(), asked.cols(), search.goal, search.stage, search.detached, search.deadline,
                search.priority, search.share, search.outstanding, search.planned, search.shards_done,
                search.work.to_string(), search.busy_micros,
                harvest.size, harvest.classes, harvest.members, harvest.distinct, search.failure,
                search.millis_left, search.charged_at, search.id,
            ],
        )
        .map(drop)
    }

    /// Deletes a search with its shards, log and claims. Its solutions stay.
    pub fn delete_search(self, id: SearchId) -> Result<()> {
        self.execute("DELETE FROM searches WHERE id = ?", [id])
            .map(drop)
    }

    /// A search's state.
    pub fn state(self, search: SearchId) -> Result<Vec<u8>> {
        self.value("SELECT state FROM states WHERE search = ?", [search])
            .map(|Unsealed(state)| state)
    }

    /// Replaces a search's state.
    pub fn save_state(self, search: SearchId, state: &[u8]) -> Result<()> {
        self.execute(
            "UPDATE states SET state = ?2 WHERE search = ?1 AND state != ?2",
            params![search, seal(state)],
        )
        .map(drop)
    }

    /// A search's summary as of when it last stopped.
    pub fn summary(self, search: SearchId) -> Result<String> {
        self.value("SELECT summary FROM states WHERE search = ?", [search])
    }

    /// Replaces that summary.
    pub fn save_summary(self, search: SearchId, summary: &str) -> Result<()> {
        self.execute(
            "UPDATE states SET summary = ? WHERE search = ?",
            params![summary, search],
        )
        .map(drop)
    }
}
