//! cqlsh's SOURCE, which runs the statements in a file.

use colfam_protocol::format::printable;
use colfam_protocol::syntax::Script;
use colfam_protocol::{Diagnostic, Reply};

use crate::cassandra::cql;
use crate::database::statements::fail;
use crate::files::Files;
use crate::{Database, Error, Result, text};

/// A file may SOURCE another, to this depth, and so many in all.
const DEEPEST_SOURCE: usize = 8;
const MOST_SOURCES: usize = 1_000;

impl Database {
    /// Runs a file's statements, going on after any that fail. `open` names the files under way.
    pub(super) fn source(
        &mut self,
        file: &str,
        files: &mut Files<'_>,
        open: &mut Vec<String>,
        total: &mut usize,
        reply: &mut Reply,
    ) -> Result<()> {
        *total += 1;
        if open.len() == DEEPEST_SOURCE
            || *total > MOST_SOURCES
            || open.iter().any(|name| name == file)
        {
            let hint = format!(
                "A file cannot run itself. Files may be {DEEPEST_SOURCE} deep, and {MOST_SOURCES} \
                 in all."
            );
            return Err(
                Error::invalid(format!("Too many files under way to SOURCE '{file}'.")).hint(hint)
            );
        }
        let contents =
            files(file).map_err(|why| Error::invalid(format!("Could not open '{file}': {why}")))?;
        let text = text::encoding::utf8(&contents, file)?;
        open.push(file.to_string());
        let (mut script, language) = (Script::new(&text), self.session.language);
        while let Some(statement) = script.next_statement(self.session.language) {
            let mut inner = Reply::default();
            match cql::source(statement.text) {
                Some(nested) => self
                    .source(&nested, files, open, total, &mut inner)
                    .unwrap_or_else(|error| fail(&mut inner, &error)),
                None => inner = self.dispatch(statement.text, files),
            }
            if let Some(error) = inner.error.take() {
                let place = printable(&format!("{file}:{}:", statement.line));
                inner.text.insert_str(0, &place);
                reply.error.get_or_insert(Diagnostic {
                    message: place + &error.message,
                    span: None,
                    ..error
                });
            }
            reply.text += &inner.output(None);
            reply.notes.extend(inner.notes);
            reply.saves.extend(inner.saves);
            let (done, total) = (script.position() as u64, text.len() as u64);
            if self.cluster.watcher.report("Running a file", done, total).is_err() {
                self.session.language = language;
                let line = statement.line;
                return Err(Error::invalid(format!(
                    "Cancelled. {file} has run up to line {line}."
                )));
            }
        }
        self.session.language = language;
        open.pop();
        Ok(())
    }
}
