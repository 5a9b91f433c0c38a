//! Remembers each statement and the state before it, for undo, the timeline and sharing.
//!
//! All three work from stored files, and so need to know nothing of what is in them.

mod commands;
mod record;
mod sharing;
mod travel;

use colfam_protocol::{Language, Reply};

pub(super) use self::record::Record;
use super::Database;
use crate::files::Files;
use crate::history::Step;
use crate::storage::Version;

/// Commands that look around, and are no part of what made the database.
const UNRECORDED: [&str; 8] =
    [".view", ".lang", ".help", ".undo", ".history", ".share", ".exit", ".quit"];

impl Database {
    /// Runs one statement, which may ask `files` for the contents of a file by name.
    pub fn execute_with(&mut self, statement: &str, files: &mut Files<'_>) -> Reply {
        self.notice_outside_changes();
        let first_word = statement.split_whitespace().next().unwrap_or_default();
        let is = |command: &str| first_word.trim_end_matches(';').eq_ignore_ascii_case(command);
        if let Some((_, past)) = self.record.past.as_mut().filter(|_| is(".view")) {
            past.session.terminal = self.session.terminal;
            return past.dispatch(statement, files);
        }
        if UNRECORDED.into_iter().any(is) {
            return self.dispatch(statement, files);
        }
        let was_in_the_past = self.record.past.take().is_some();
        let mut reply = self.execute_recorded(statement, files);
        if was_in_the_past {
            reply.notes.push("This ran in the present, and the views have come back to it.".into());
        }
        reply
    }

    /// Runs a statement in a language, and leaves the current language as it is.
    pub(crate) fn execute_in(&mut self, language: Language, statement: &str) -> Reply {
        let current = std::mem::replace(&mut self.session.language, language);
        let reply = self.execute(statement);
        self.session.language = current;
        reply
    }

    /// Makes what has been done so far impossible to undo, and frees the files kept for that.
    pub(crate) fn forget_history(&mut self) {
        self.record = Record::after_gap(self.cluster.journal.version());
    }

    fn execute_recorded(&mut self, statement: &str, files: &mut Files<'_>) -> Reply {
        let mut step = self.begin_step(statement);
        let (before, version) = (self.moment(), self.cluster.journal.version());
        let reply = self.dispatch(statement, &mut |name| {
            files(name).inspect(|_| step.obstacle = Some(format!("read {name}")))
        });
        if reply.error.as_ref().is_some_and(|error| error.message.starts_with("Cancelled")) {
            step.obstacle = Some("was cancelled part way".to_string());
        }
        step.failed = !reply.ok();

        let journal = &self.cluster.journal;
        self.record.seen = journal.version();
        let changed = self.record.seen != version;
        if changed || step.obstacle.is_none() {
            let released = journal.bytes_released_since(&before.files);
            self.record.push(step, before, changed, released);
        }
        reply
    }

    fn begin_step(&mut self, statement: &str) -> Step {
        // A new seed, so that a session that starts again does not repeat its random numbers.
        let seed = self.session.seed.wrapping_add(self.record.last_number() as u64);
        let seed = (!self.record.has_seed).then_some(seed);
        seed.into_iter().for_each(|seed| self.set_seed(seed));
        Step {
            time: self.cluster.host_time(),
            language: self.session.language,
            statement: statement.to_string(),
            seed,
            last_id: (!self.record.has_last_id).then(|| self.cluster.journal.last_id()),
            ..Step::default()
        }
    }

    /// Undo must never take back what it did not see, such as a typed call or an earlier session.
    fn notice_outside_changes(&mut self) {
        let version = self.cluster.journal.version();
        let is_blank = self.record.seen == Version::default() && version == Version::FIRST;
        if is_blank && self.has_host {
            self.record.seen = version;
        } else if version != self.record.seen {
            self.forget_history();
        }
    }
}
