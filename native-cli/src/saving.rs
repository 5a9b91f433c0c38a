//! Writes the files that statements and commands make, and never over the user's own.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use colfam_core::protocol::SavedFile;
use colfam_core::protocol::format::printable;
use colfam_core::{Reply, is_database_file};

use crate::failure::{Failure, Result};

/// Remembers what it has written, so that a statement can be run again.
#[derive(Default)]
pub struct Saver {
    fingerprints: BTreeMap<PathBuf, u64>,
}

impl Saver {
    /// Saves a reply's files. If one cannot be saved, the reply becomes a failure.
    pub fn save_files(&mut self, reply: &mut Reply) {
        for SavedFile { name, bytes } in std::mem::take(&mut reply.saves) {
            let path = confine(&name).map_err(|why| Failure::cannot("write", name.as_ref(), why));
            if let Err(Failure(error)) = path.and_then(|path| self.write(&path, &bytes)) {
                reply.text = format!("ERROR: {}\n", printable(&error.message));
                reply.error = Some(error);
            }
        }
    }

    /// A file that is there already is replaced only if nothing is lost by that.
    pub fn write(&mut self, path: &Path, bytes: &[u8]) -> Result<()> {
        let cannot = |why| Failure::cannot("write", path, why);
        if path.is_file() {
            let old = fs::read(path).map_err(cannot)?;
            if old == bytes {
                self.fingerprints.insert(path.to_path_buf(), fingerprint(bytes));
                return Ok(());
            }
            let is_ours = self.fingerprints.get(path) == Some(&fingerprint(&old));
            if !(is_ours || old.is_empty()) {
                return Err(Failure::cannot("write", path, "it already exists")
                    .hint("Move it out of the way, or choose another name."));
            }
            fs::remove_file(path).map_err(cannot)?;
        }
        let mut file = File::create_new(path).map_err(cannot)?;
        let written = file.write_all(bytes).and_then(|()| file.sync_all());
        written.inspect_err(|_| _ = fs::remove_file(path)).map_err(cannot)?;
        self.fingerprints.insert(path.to_path_buf(), fingerprint(bytes));
        Ok(())
    }
}

/// A script may come from anywhere, so it can write only inside the working folder.
fn confine(name: &str) -> io::Result<PathBuf> {
    let (home, path) = (Path::new(".").canonicalize()?, Path::new(".").join(name));
    let (Some(folder), Some(file_name)) = (path.parent(), path.file_name()) else {
        return Err(io::Error::other("that is not the name of a file"));
    };
    let path = folder.canonicalize()?.join(file_name);
    let inside = path.strip_prefix(&home).ok().filter(|_| !path.is_symlink());
    let inside = inside.ok_or_else(|| io::Error::other("it is outside the working folder"))?;
    // Hidden files hold settings and commands, such as a shell's or Git's.
    let is_hidden = inside.iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
    if is_hidden || is_database_file(&file_name.to_string_lossy()) {
        return Err(io::Error::other("statements may not write hidden files, or a database's own"));
    }
    Ok(inside.to_path_buf())
}

fn fingerprint(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
