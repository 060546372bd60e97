use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bytesize::ByteSize;
use knights_proto::Empty;

use crate::{
    client::{Client, Rpc},
    exit::Exit,
    files::{self, Content, Output},
    logs::note,
};

/// Copy the database to a new file, while searches go on
#[derive(clap::Args)]
#[command(after_help = "Example:\n  knights backup knights-2027-01.db")]
pub struct Args {
    /// The copy, which --db opens like any database
    file: PathBuf,
}

impl Args {
    pub async fn run(self, client: &Client) -> Result<Exit> {
        check_new(&self.file)?;
        write(client, &self.file).await?;
        Ok(Exit::Done)
    }
}

/// Refuses a name that a new database cannot take.
pub fn check_new(path: &Path) -> Result<()> {
    // SQLite would apply another database's WAL to the new one.
    let wal = PathBuf::from(format!("{}-wal", path.display()));
    match [path, &wal].into_iter().find(|taken| taken.exists()) {
        Some(taken) => {
            Err(Exit::Usage.because(format!("{} exists; give a new file", taken.display())))
        }
        None => files::check_writable(path),
    }
}

/// Writes a copy of the client's database.
pub async fn write(client: &Client, path: &Path) -> Result<()> {
    let name = path.display();
    let mut output = Output::create(path, Content::Database)?;
    let mut chunks = client.call(Empty {}, Rpc::backup).await?;
    while let Some(chunk) = chunks
        .message()
        .await
        .map_err(knights_worker::Error::Refused)?
    {
        output
            .out
            .write_all(&chunk.data)
            .with_context(|| format!("cannot write {name}"))?;
    }
    output.finish()?;
    let size = ByteSize(path.metadata()?.len());
    note(format!("wrote {name}, {}", size.display().si()));
    Ok(())
}
