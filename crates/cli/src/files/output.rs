//! Writing a file whole or not at all, and only where that loses nothing.

use std::{
    fs::{File, Permissions},
    io::{self, BufWriter, Write},
    os::{fd::AsFd, unix::fs::PermissionsExt},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use tempfile::TempPath;

use super::{
    Content, folder_of,
    protected::{is_descriptor, is_same, protection, resolve},
};
use crate::exit::Exit;

/// A file that is being written. Unless it is finished, any earlier one stays as it was.
pub struct Output<'a> {
    path: &'a Path,
    content: Content<'a>,
    pub out: BufWriter<File>,
    /// The new file and the place that it will take. A pipe or a device is written directly.
    draft: Option<(TempPath, PathBuf)>,
}

impl<'a> Output<'a> {
    pub fn create(path: &'a Path, content: Content<'a>) -> Result<Self> {
        let (file, draft) = match admit(path)? {
            Some(target) => {
                let (file, draft) = draft(&target).map_err(|error| refusal(path, error))?;
                (file, Some((draft, target)))
            }
            None => (stream(path).map_err(|error| refusal(path, error))?, None),
        };
        Ok(Self {
            path,
            content,
            out: BufWriter::with_capacity(1 << 16, file),
            draft,
        })
    }

    /// Puts the file in its place, unless what is there is worth more.
    pub fn finish(mut self) -> Result<()> {
        let path = self.path;
        self.out.flush().with_context(|| cannot_write(path))?;
        let Some((draft, target)) = self.draft else {
            return Ok(());
        };
        // Writing may have taken long enough for something else to appear there.
        admit(path)?;
        if target.exists() {
            let loss = self.content.loss(&target, &draft);
            if let Some(loss) = loss.with_context(|| cannot_write(path))? {
                return Err(Exit::Usage.because(format!(
                    "{} is left as it was, since it holds {loss}; delete it first, or write elsewhere",
                    path.display()
                )));
            }
        }
        let placed = if matches!(self.content, Content::Database) {
            self.out.get_ref().sync_all()?;
            draft.persist_noclobber(target)
        } else {
            draft.persist(target)
        };
        placed
            .map_err(|failure| failure.error)
            .with_context(|| cannot_write(path))
    }
}

/// Writes a file in one go.
pub fn write(
    path: &Path,
    content: Content,
    fill: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut output = Output::create(path, content)?;
    fill(&mut output.out).with_context(|| cannot_write(path))?;
    output.finish()
}

/// Refuses a file that could not be written, before a long run is spent on filling it.
pub fn check_writable(path: &Path) -> Result<()> {
    if let Some(target) = admit(path)? {
        draft(&target).map_err(|error| refusal(path, error))?;
    }
    Ok(())
}

/// Refuses two outputs of which one would replace the other.
pub fn check_apart(first: &Path, second: &Path) -> Result<()> {
    if is_same(first, second) && admit(second)?.is_some() {
        let other = first.display();
        return Err(refusal(
            second,
            format!("another output goes to {other}; give each a file of its own"),
        ));
    }
    Ok(())
}

/// The regular file that writing to `path` creates or replaces, or `None` for a pipe or a device.
fn admit(path: &Path) -> Result<Option<PathBuf>> {
    let target = resolve(path);
    if let Some(what) = protection(path) {
        Err(refusal(
            path,
            format!("that is the place of {what}; give another name"),
        ))
    } else if path.is_dir() || path.as_os_str().as_encoded_bytes().ends_with(b"/") {
        Err(refusal(path, io::ErrorKind::IsADirectory))
    } else if is_descriptor(&target) || path.exists() && !path.is_file() {
        Ok(None)
    } else if is_standard_output(path) {
        Err(refusal(
            path,
            "standard output goes there too; give each a file of its own",
        ))
    } else {
        Ok(Some(target))
    }
}

fn is_standard_output(path: &Path) -> bool {
    is_same(path, Path::new("/dev/stdout"))
}

fn stream(path: &Path) -> io::Result<File> {
    if is_standard_output(path) {
        // Opened again, it would have a position of its own, and one output would overwrite the other.
        return Ok(io::stdout().as_fd().try_clone_to_owned()?.into());
    }
    File::options().append(true).open(path)
}

/// A new file beside `target`, which disappears unless it is persisted.
fn draft(target: &Path) -> io::Result<(File, TempPath)> {
    let file = tempfile::Builder::new()
        .prefix(".knights")
        .permissions(Permissions::from_mode(0o666))
        .tempfile_in(folder_of(target))?;
    Ok(file.into_parts())
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn refusal(path: &Path, why: impl std::fmt::Display) -> anyhow::Error {
    Exit::Usage.because(format!("{}: {why}", cannot_write(path)))
}
