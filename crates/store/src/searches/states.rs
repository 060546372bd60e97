//! The large parts of a search, which are kept apart from its counters.

use knights_model::SearchId;
use rusqlite::params;

use crate::{
    Db, Result,
    database::sealed::{Unsealed, seal},
};

impl Db<'_> {
    /// A search's state.
    pub fn state(self, search: SearchId) -> Result<Vec<u8>> {
        self.value("SELECT state FROM states WHERE search = ?", [search])
            .map(|Unsealed(state)| state)
    }

    /// Replaces a search's state.
    pub fn save_state(self, search: SearchId, state: &[u8]) -> Result<()> {
        self.run(
            "UPDATE states SET state = ?2 WHERE search = ?1 AND state != ?2",
            params![search, seal(state)],
        )
    }

    /// Replaces the summary that the SQL views show.
    pub fn save_summary(self, search: SearchId, summary: &str) -> Result<()> {
        self.run(
            "UPDATE states SET summary = ? WHERE search = ?",
            params![summary, search],
        )
    }

    /// A finished search's certificate.
    pub fn certificate(self, search: SearchId) -> Result<Option<Vec<u8>>> {
        let query = "SELECT certificate FROM certificates WHERE search = ?";
        self.first(query, [search], |row| Ok(row.get::<_, Unsealed>(0)?.0))
    }

    /// Stores or withdraws that certificate.
    pub fn save_certificate(self, search: SearchId, certificate: Option<&[u8]>) -> Result<()> {
        match certificate.map(seal) {
            Some(sealed) => self.run("REPLACE INTO certificates VALUES (?, ?)", (search, sealed)),
            None => self.run("DELETE FROM certificates WHERE search = ?", [search]),
        }
    }
}
