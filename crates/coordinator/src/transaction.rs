use std::panic::{AssertUnwindSafe, catch_unwind};

use knights_model::{Millis, SearchId};
use knights_search::AnyKind;
use knights_store::{Db, SearchRow};

use crate::{
    error::{Error, Result, malformed},
    schedule::pacing::Pacing,
};

/// What every decision is a function of: the database inside one transaction, and the time.
#[derive(Clone, Copy)]
pub struct Transaction<'a> {
    pub(crate) db: Db<'a>,
    pub(crate) now: Millis,
    pub(crate) pacing: Pacing,
    pub(crate) kinds: &'static [&'static dyn AnyKind],
}

impl Transaction<'_> {
    pub(crate) fn row(self, id: SearchId) -> Result<SearchRow> {
        self.db.search(id)?.ok_or(Error::NoSearch(id))
    }

    /// Runs a part of the transaction that is undone if it fails. A panic in a kind's code is such a failure.
    pub(crate) fn attempt<T>(self, part: impl FnOnce() -> Result<T>) -> Result<T> {
        let caught = || {
            catch_unwind(AssertUnwindSafe(part)).unwrap_or_else(|_| {
                Err(malformed("its kind of search panicked in the coordinator"))
            })
        };
        self.db.atomically(caught)
    }

    pub(crate) fn kind(self, name: &str) -> Option<&'static dyn AnyKind> {
        self.kinds.iter().copied().find(|kind| kind.name() == name)
    }

    /// The kind that can read a stored search, unless that is stored under other versions.
    pub(crate) fn kind_of(self, row: &SearchRow) -> Option<&'static dyn AnyKind> {
        self.kind(&row.kind)
            .filter(|kind| kind.versions() == row.versions)
    }
}
