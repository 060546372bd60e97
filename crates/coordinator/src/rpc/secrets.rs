//! The certificate and tokens, and the access files that hand them out.

use std::{
    fs::{File, TryLockError},
    io::{Seek, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use knights_proto::{Access, CERTIFICATE_NAME};
use rand::random;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;
use xxhash_rust::xxh3::xxh3_128;

/// The owner's access file for a database.
pub fn owner_file(database: &Path) -> PathBuf {
    beside(database, "owner.json")
}

/// The workers' access file for a database.
pub fn worker_file(database: &Path) -> PathBuf {
    beside(database, "worker.json")
}

/// Only `.db` is replaced, so that `run.1` and `run.2` have files of their own.
fn beside(database: &Path, ending: &str) -> PathBuf {
    if database.extension() == Some("db".as_ref()) {
        database.with_extension(ending)
    } else {
        database.with_added_extension(ending)
    }
}

/// What a token allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The dashboard and the metrics.
    Reader,
    /// Claiming and reporting.
    Worker,
    /// Everything.
    Owner,
}

/// Kept in a file of their own, since databases and backups get passed around.
#[derive(Serialize, Deserialize)]
pub struct Secrets {
    pub certificate: String,
    pub key: String,
    reader: String,
    worker: String,
    owner: String,
}

impl Secrets {
    /// Reads a database's secrets, or makes them. While the returned file is open, no other
    /// coordinator can, and so none overwrites the access files.
    pub fn claim(database: &Path, replace: bool) -> Result<(Self, File)> {
        let path = beside(database, "secrets.json");
        let mut options = File::options();
        let file = options
            .read(true)
            .write(true)
            .create(true)
            .mode(0o600)
            .open(&path);
        let mut file = file.with_context(|| format!("cannot open {}", path.display()))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let (name, owner) = (database.display(), owner_file(database));
                bail!(
                    "a coordinator already serves {name}; reach it with --access {}",
                    owner.display()
                )
            }
            locked => locked.with_context(|| format!("cannot lock {}", path.display()))?,
        }
        if !replace && file.metadata()?.len() > 0 {
            let secrets = serde_json::from_reader(std::io::BufReader::new(&file)).ok();
            let damaged = || format!("{} is damaged; start with --new-tokens", path.display());
            return Ok((secrets.with_context(damaged)?, file));
        }
        let secrets = Self::generate()?;
        file.set_len(0)?;
        file.rewind()?;
        file.write_all(&serde_json::to_vec_pretty(&secrets)?)?;
        file.sync_all()?;
        Ok((secrets, file))
    }

    fn generate() -> Result<Self> {
        let identity = rcgen::generate_simple_self_signed([CERTIFICATE_NAME.into()])?;
        let token = || format!("{:032x}{:032x}", random::<u128>(), random::<u128>());
        Ok(Self {
            certificate: identity.cert.pem(),
            key: identity.signing_key.serialize_pem(),
            reader: token(),
            worker: token(),
            owner: token(),
        })
    }

    pub fn role(&self, token: &str) -> Option<Role> {
        [
            (&self.reader, Role::Reader),
            (&self.worker, Role::Worker),
            (&self.owner, Role::Owner),
        ]
        .into_iter()
        .find(|(secret, _)| secret.as_bytes().ct_eq(token.as_bytes()).into())
        .map(|(_, role)| role)
    }

    /// The secret path under which browsers see the dashboard. It is a hash of a token twice its
    /// length, so it can be neither guessed nor turned back into the token.
    pub fn browser_path(&self) -> String {
        format!("/{:032x}", xxh3_128(self.reader.as_bytes()))
    }

    /// Replaces both access files, each atomically and for its owner's eyes only.
    pub fn publish(&self, database: &Path, address: &str, dashboard: Option<&str>) -> Result<()> {
        let dashboard = dashboard.map(|origin| format!("{origin}/?token={}", self.reader));
        for (path, token, dashboard) in [
            (worker_file(database), &self.worker, None),
            (owner_file(database), &self.owner, dashboard),
        ] {
            let access = Access {
                address: address.into(),
                certificate: self.certificate.clone(),
                token: token.clone(),
                dashboard,
            };
            replace(&path, &access).with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }
}

fn replace(path: &Path, access: &Access) -> Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().context("it has no folder")?)?;
    writeln!(file, "{}", serde_json::to_string_pretty(access)?)?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
