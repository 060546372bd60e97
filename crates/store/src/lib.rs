//! The SQLite store of searches and solutions.
//!
//! A [`Store`] runs closures in transactions, and each gets a [`Db`] with the queries. Specs,
//! states, shards and log entries are opaque here.

mod attendants;
mod audits;
mod error;
mod file;
mod finds;
mod leases;
mod listing;
mod log;
mod salvage;
mod sealed;
mod searches;
mod shards;
mod sharing;
mod shelves;
mod solutions;
mod standings;
mod transactions;
mod workers;

pub use audits::{Audit, Verdict};
pub use error::{Error, Result};
pub use finds::{Harvest, Improvement};
pub use leases::{LONGEST_LEASE, Lease};
pub use listing::{Cursor, Filter};
pub use log::{LogId, Logged};
pub use salvage::{Damage, Salvaged, salvage};
pub use searches::{SearchId, SearchRow, Selection, Stage};
pub use shards::{Shard, ShardId};
pub use sharing::Sharing;
pub use shelves::Shelf;
pub use solutions::{Class, Family, Origin, Solution, SolutionId, Stored, traits};
pub use standings::Standing;
pub use transactions::{Db, Store};
pub use workers::{WorkerId, WorkerRow};

/// Milliseconds since 1970.
pub type Millis = i64;

/// Declares an enum that is stored as its variants' names.
macro_rules! text_enum {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $text:literal,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)+
        }

        impl rusqlite::ToSql for $name {
            fn to_sql(&self) -> rusqlite::Result<rusqlite::types::ToSqlOutput<'_>> {
                Ok(match self { $(Self::$variant => $text,)+ }.into())
            }
        }

        impl rusqlite::types::FromSql for $name {
            fn column_result(value: rusqlite::types::ValueRef<'_>) -> rusqlite::types::FromSqlResult<Self> {
                match value.as_str()? {
                    $($text => Ok(Self::$variant),)+
                    _ => Err(rusqlite::types::FromSqlError::InvalidType),
                }
            }
        }
    };
}
use text_enum;

/// The board in two neighbouring columns.
fn board(row: &rusqlite::Row, first: usize) -> rusqlite::Result<knights_board::Board> {
    let rows: u32 = row.get(first)?;
    knights_board::Board::checked(rows, row.get(first + 1)?)
        .ok_or(rusqlite::Error::IntegralValueOutOfRange(first, rows.into()))
}
