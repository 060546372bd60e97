//! The files that are never output or input: databases, their side files and access files.

use std::{
    ffi::OsStr,
    io::Read,
    os::unix::{ffi::OsStrExt, fs::MetadataExt},
    path::{Path, PathBuf},
    sync::OnceLock,
};

use serde_json::Value;

use super::folder_of;

/// What SQLite and the store add to a database's name.
const SIDE_FILES: [&str; 4] = ["-wal", "-shm", "-journal", ".lock"];
/// What a coordinator adds to it, in place of any `.db`.
const ACCESS_FILES: [&str; 3] = [".owner.json", ".worker.json", ".secrets.json"];
/// No access file is longer.
const HEAD: u64 = 8192;
/// Linux follows no more.
const MOST_LINKS: usize = 40;

/// This command's database, which need not exist yet.
static DATABASE: OnceLock<PathBuf> = OnceLock::new();

/// Names the database that this process may have open.
pub fn use_database(path: &Path) {
    DATABASE.get_or_init(|| resolve(path));
}

/// Whether `path` leads to this command's database or a side file of it. This opens nothing.
pub fn is_in_use(path: &Path) -> bool {
    let (Some(database), Some(file)) = (DATABASE.get(), identity(path)) else {
        return false;
    };
    let mut endings = [""].into_iter().chain(SIDE_FILES);
    endings.any(|ending| identity(&with_ending(database, ending)) == Some(file))
}

/// What `path` is, or is reserved for, if it must be left alone.
pub fn protection(path: &Path) -> Option<&'static str> {
    let target = resolve(path);
    let stems = |endings: &'static [&str]| {
        let names = [path, &target].map(|name| name.as_os_str().as_bytes());
        names.into_iter().flat_map(move |name| {
            endings.iter().filter_map(move |ending| {
                let stem = name.strip_suffix(ending.as_bytes())?;
                Some(Path::new(OsStr::from_bytes(stem)))
            })
        })
    };
    let has_access_files = |stem| is_database(stem) || is_database(&with_ending(stem, ".db"));
    if is_database(path) {
        Some("a database")
    } else if is_in_use(path) || stems(&SIDE_FILES).any(is_database) {
        Some("a database's side file")
    } else if stems(&ACCESS_FILES).any(has_access_files) || holds_secrets(path) {
        Some("an access file")
    } else {
        None
    }
}

fn is_database(path: &Path) -> bool {
    DATABASE.get().is_some_and(|own| is_same(own, path))
        || head(path).starts_with(b"SQLite format 3\0")
}

/// Access files are copied to other machines under any name.
fn holds_secrets(path: &Path) -> bool {
    let keys = knights_notation::read_object(&head(path)).unwrap_or(Value::Null);
    keys["certificate"].is_string() && (keys["token"].is_string() || keys["key"].is_string())
}

/// The first bytes of a regular file, if it may be read.
fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    if path.is_file()
        && let Ok(file) = super::open(path)
    {
        file.take(HEAD).read_to_end(&mut bytes).ok();
    }
    bytes
}

/// Whether two paths lead to one file, or would once it is created.
pub fn is_same(a: &Path, b: &Path) -> bool {
    match (identity(a), identity(b)) {
        (None, None) => resolve(a) == resolve(b),
        (a, b) => a == b,
    }
}

fn identity(path: &Path) -> Option<(u64, u64)> {
    path.metadata().ok().map(|file| (file.dev(), file.ino()))
}

/// Where `path` leads, whether or not a file is there. It stops at the name of a file descriptor.
pub fn resolve(path: &Path) -> PathBuf {
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        if let (Ok(folder), Some(name)) = (folder_of(&path).canonicalize(), path.file_name()) {
            path = folder.join(name);
        }
        match path.read_link() {
            Ok(target) if !is_descriptor(&path) => path = folder_of(&path).join(target),
            _ => break,
        }
    }
    path
}

/// Whether a resolved path names a file descriptor, as `/dev/stdout` does.
pub fn is_descriptor(resolved: &Path) -> bool {
    resolved.starts_with("/proc") || resolved.starts_with("/dev/fd")
}

fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(ending);
    name.into()
}
