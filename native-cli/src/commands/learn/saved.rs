//! The file in which a learner's progress is kept.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, process};

use colfam_core::protocol::course::Record;

use crate::failure::{Failure, Result};
use crate::saving::Saver;
use crate::script;

pub struct Saved {
    pub record: Record,
    path: PathBuf,
}

impl Saved {
    /// A file that cannot be read stops the command, and so is never written over.
    pub fn open() -> Result<Saved> {
        let folder = |name| env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
        let home = || Some(env::home_dir()?.join(".local/state"));
        let state = folder("XDG_STATE_HOME").or_else(|| folder("LOCALAPPDATA")).or_else(home);
        let homeless = || Failure::new("There is no home folder to keep your progress in.");
        let state = state.ok_or_else(|| homeless().hint("Set XDG_STATE_HOME to a folder."))?;
        let mut saved =
            Saved { record: Record::default(), path: state.join("colfam/progress.txt") };
        saved.catch_up()?;
        Ok(saved)
    }

    pub fn note(&mut self, id: &str, solved: usize) -> Result<()> {
        self.record.note(id, solved);
        self.write()
    }

    pub fn import(&mut self, path: &Path) -> Result<()> {
        self.record.merge(&read(path)?);
        self.write()
    }

    pub fn export(&self, path: &Path) -> Result<()> {
        Saver::default().write(path, self.record.to_string().as_bytes())
    }

    /// Another terminal may have got further.
    fn catch_up(&mut self) -> Result<()> {
        if self.path.exists() {
            let stored = read(&self.path).map_err(|failure| failure.hint("Mend it, or move it."));
            self.record.merge(&stored?);
        }
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        self.catch_up()?;
        let draft = self.path.with_extension(format!("{}.new", process::id()));
        let replace = || -> io::Result<()> {
            self.path.parent().map_or(Ok(()), fs::create_dir_all)?;
            let mut file = fs::File::create(&draft)?;
            file.write_all(self.record.to_string().as_bytes())?;
            file.sync_all()?;
            fs::rename(&draft, &self.path)
        };
        replace().map_err(|why| {
            _ = fs::remove_file(&draft);
            Failure::cannot("keep your progress in", &self.path, why)
        })
    }
}

fn read(path: &Path) -> Result<Record> {
    let bytes = fs::read(path).map_err(|why| Failure::cannot("read", path, why))?;
    script::decode(path, &bytes)?.parse().map_err(|why| Failure::cannot("read", path, why))
}
