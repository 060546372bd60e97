//! The user's own files.

use std::{
    fs::File,
    io::{self, BufWriter, Read, Write},
    path::Path,
};

use anyhow::{Context, Result};
use knights_notation::FILE_LIMIT;

use crate::exit::Exit;

/// The bytes of a file, or for `-` of standard input.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let mut bytes = Vec::new();
        if path == "-" {
            io::stdin().take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
        } else {
            let file = File::open(path)?;
            let length = file.metadata()?.len();
            if length > FILE_LIMIT {
                return Err(io::Error::other("it is over the limit of 1 GiB"));
            }
            bytes.reserve_exact(length as usize);
            file.take(FILE_LIMIT + 1).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    };
    read().map_err(|error| Exit::Usage.because(format!("cannot read {}: {error}", path.display())))
}

/// Refuses a file that could not be written, before a long run is spent on filling it.
pub fn check_writable(path: &Path) -> Result<()> {
    let check = if path.is_dir() {
        Err(io::ErrorKind::IsADirectory.into())
    } else if is_device(path) {
        Ok(())
    } else {
        draft(path).map(drop)
    };
    check.map_err(|error| Exit::Usage.because(format!("cannot write {}: {error}", path.display())))
}

/// Makes a folder for output, with any that lead to it.
pub fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| {
        Exit::Usage.because(format!(
            "cannot create the folder {}: {}",
            path.display(),
            error.kind()
        ))
    })
}

/// Writes a file whole or not at all, so that a failure leaves any earlier one as it was.
pub fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let fill = |file: &File| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        fill(&mut out)?;
        anyhow::Ok(out.flush()?)
    };
    let write = || {
        if is_device(path) {
            return fill(&File::create(path)?);
        }
        let draft = draft(path)?;
        fill(draft.as_file())?;
        draft.persist(path).map_err(|failure| failure.error)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// A new file beside `path`, which disappears unless it is persisted.
pub fn draft(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path
        .parent()
        .filter(|folder| *folder != "")
        .unwrap_or(Path::new("."));
    let usual = std::os::unix::fs::PermissionsExt::from_mode(0o666);
    tempfile::Builder::new()
        .prefix(".knights")
        .permissions(usual)
        .tempfile_in(folder)
}

/// Whether `path` must be written through, not replaced: a link, a pipe or a device.
fn is_device(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_file())
}
