//! The commands that wait on a search in the foreground.

use knights_model::{Millis, SearchId};
use rusqlite::params;

use crate::{Db, Result};

impl Db<'_> {
    /// Notes that a command waits on a search until some time.
    pub fn watch(self, search: SearchId, watcher: i64, until: Millis) -> Result<()> {
        self.run(
            "INSERT OR REPLACE INTO watchers VALUES (?, ?, ?)",
            [search, watcher, until],
        )
    }

    /// Drops `watcher` and any that have lapsed. If others still wait, says when the last lapses.
    pub fn watched_without(
        self,
        search: SearchId,
        watcher: Option<i64>,
        now: Millis,
    ) -> Result<Option<Millis>> {
        self.execute(
            "DELETE FROM watchers WHERE search = ? AND (id = ? OR until < ?)",
            params![search, watcher, now],
        )?;
        self.value("SELECT max(until) FROM watchers WHERE search = ?", [search])
    }

    pub(crate) fn has_watchers(self) -> Result<bool> {
        self.value("SELECT EXISTS (SELECT * FROM watchers)", [])
    }

    pub(crate) fn clear_watchers(self) -> Result<()> {
        self.run("DELETE FROM watchers", [])
    }
}
