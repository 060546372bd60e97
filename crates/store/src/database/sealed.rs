//! SQLite checks no row's content, and one flipped bit in a tally would give a wrong "exact" count.
//! So states, shards and log entries end in a checksum.

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use xxhash_rust::xxh3::xxh3_64;

/// `bytes`, followed by their little-endian xxh3.
pub fn seal(bytes: &[u8]) -> Vec<u8> {
    [bytes, &xxh3_64(bytes).to_le_bytes()].concat()
}

/// The bytes of a sealed column.
pub struct Unsealed(pub Vec<u8>);

/// Stored bytes that are not those that were written.
#[derive(Debug, thiserror::Error)]
#[error("a checksum does not match")]
pub struct BadChecksum;

impl FromSql for Unsealed {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        match value.as_blob()?.split_last_chunk() {
            Some((bytes, sum)) if xxh3_64(bytes).to_le_bytes() == *sum => Ok(Self(bytes.into())),
            _ => Err(FromSqlError::other(BadChecksum)),
        }
    }
}
