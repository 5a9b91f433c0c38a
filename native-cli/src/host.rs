//! Gives the core what it cannot get for itself (the time, a seed, files), and holds each reply
//! back until what it acknowledges is on the disk.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use colfam_core::protocol::Diagnostic;
use colfam_core::{Bytes, Database, Effect, Reply, Terminal};

use crate::failure::{Failure, Result};
use crate::folder::{self, Folder};
use crate::progress::Progress;
use crate::saving::Saver;
use crate::spool::Spool;

/// Writes share a sync until the oldest has waited this long.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

pub struct Host {
    pub database: Database,
    pub progress: Progress,
    pub spool: Spool,
    saver: Saver,
    folder: Option<Folder>,
    /// Appends that are not on the disk yet.
    unsynced: Vec<Effect>,
    waiting: Vec<Answered>,
    waiting_since: Instant,
    ready: Vec<Answered>,
}

/// A reply that may be shown.
pub struct Answered {
    pub reply: Reply,
    pub seconds: f64,
    /// The statement's line in its script.
    pub line: usize,
}

impl Host {
    /// Keeps the data in a folder, or else in memory.
    pub fn open(db: Option<&Path>, terminal: Terminal) -> Result<Host> {
        let Some(path) = db else { return Ok(Host::new(Database::new(), None, terminal)) };
        let folder = Folder::lock(path)?;
        let mut database = Database::open(folder.files()?)?;
        folder.apply(&database.take_effects())?;
        Ok(Host::new(database, Some(folder), terminal).spooling(Spool::in_folder(path)))
    }

    /// Lets long imports keep their work on the disk.
    pub fn spooling(mut self, spool: Spool) -> Host {
        self.database.set_spill(spool.spill());
        Host { spool, ..self }
    }

    /// Starts from a folder's data, and never writes to it.
    pub fn open_copy(path: &Path, terminal: Terminal) -> Result<Host> {
        let mut database = Database::open(folder::snapshot(path)?)?;
        database.detach();
        Ok(Host::new(database, None, terminal))
    }

    fn new(mut database: Database, folder: Option<Folder>, terminal: Terminal) -> Host {
        let progress = Progress::default();
        database.watch(progress.watcher());
        database.set_seed(RandomState::new().hash_one(0));
        database.set_terminal(terminal);
        let (spool, saver, unsynced, waiting, ready) = Default::default();
        let waiting_since = Instant::now();
        Host { database, progress, spool, saver, folder, unsynced, waiting, waiting_since, ready }
    }

    pub fn is_durable(&self) -> bool {
        self.folder.is_some()
    }

    /// Calls the core with the clock set and a progress bar at hand.
    pub fn call<T>(&mut self, call: impl FnOnce(&mut Database) -> T) -> T {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.database.set_time(since_1970.as_millis() as i64);
        self.progress.start();
        let outcome = call(&mut self.database);
        self.progress.finish();
        outcome
    }

    /// Runs a statement now. Its reply comes from [`Host::take_ready`], perhaps after a sync.
    pub fn submit(&mut self, statement: &str, line: usize) -> Result<()> {
        self.submit_with(statement, line, None)
    }

    /// `contents`, if given, stands in for whatever file the statement names.
    pub fn submit_with(
        &mut self,
        statement: &str,
        line: usize,
        contents: Option<Bytes>,
    ) -> Result<()> {
        let started = Instant::now();
        let spool = self.spool.clone();
        let read = |name: &str| {
            let file = std::fs::File::open(name);
            file.and_then(|file| spool.read_all(file)).map_err(|why| why.to_string())
        };
        let mut files = |name: &str| contents.clone().map_or_else(|| read(name), Ok);
        let mut reply = self.call(|database| database.execute_with(statement, &mut files));
        self.saver.save_files(&mut reply);
        let answered = Answered { reply, seconds: started.elapsed().as_secs_f64(), line };

        // Only appends can be taken back together, so anything else gets a sync of its own.
        let effects = self.database.take_effects();
        let is_alone = answered.reply.exit
            || !effects.iter().all(|effect| matches!(effect, Effect::Append { .. }));
        if is_alone && let Err(failure) = self.write_unsynced() {
            self.waiting.push(answered);
            return self.go_back(&failure);
        }
        if self.waiting.is_empty() {
            self.waiting_since = started;
        }
        self.waiting.push(answered);
        effects.into_iter().for_each(|effect| self.queue(effect));
        if is_alone || self.unsynced.is_empty() || self.waiting_since.elapsed() > LONGEST_WAIT {
            self.sync()?;
        }
        Ok(())
    }

    /// Makes every reply so far ready.
    pub fn sync(&mut self) -> Result<()> {
        self.write_unsynced().or_else(|failure| self.go_back(&failure))
    }

    pub fn take_ready(&mut self) -> Vec<Answered> {
        std::mem::take(&mut self.ready)
    }

    pub fn close(mut self) -> Result<()> {
        self.call(Database::close)?;
        self.store()
    }

    /// Makes what the typed calls have done durable.
    pub fn store(&mut self) -> Result<()> {
        self.database.take_effects().into_iter().for_each(|effect| self.queue(effect));
        self.write_unsynced()
    }

    /// In a run of appends, those to one log share a sync.
    fn queue(&mut self, effect: Effect) {
        if let Effect::Append { file, bytes } = &effect {
            for earlier in self.unsynced.iter_mut().rev() {
                match earlier {
                    Effect::Append { file: same, bytes: held } if same == file => {
                        return held.extend(bytes);
                    }
                    Effect::Append { .. } => {}
                    _ => break,
                }
            }
        }
        self.unsynced.push(effect);
    }

    fn write_unsynced(&mut self) -> Result<()> {
        let effects = std::mem::take(&mut self.unsynced);
        self.folder.iter().try_for_each(|folder| folder.apply(&effects))?;
        self.ready.append(&mut self.waiting);
        Ok(())
    }

    /// Fails every waiting statement, and returns the database to what is stored.
    fn go_back(&mut self, Failure(cause): &Failure) -> Result<()> {
        for mut answered in self.waiting.drain(..) {
            let message = format!("{} The statement was undone.", cause.message);
            let Reply { statement, language, .. } = answered.reply;
            let (text, error) = (
                format!("ERROR: {message}\n"),
                Some(Diagnostic { message, ..Diagnostic::default() }),
            );
            answered.reply = Reply { statement, language, text, error, ..Reply::default() };
            self.ready.push(answered);
        }
        let Some(folder) = &self.folder else { return Ok(()) };
        self.database.reopen(folder.files()?)?;
        folder.apply(&self.database.take_effects())
    }
}
