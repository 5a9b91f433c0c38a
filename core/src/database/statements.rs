//! Sends each statement to the language that it is written in.

use colfam_protocol::format::printable;
use colfam_protocol::syntax::{Script, is_dot_command};
use colfam_protocol::{Language, Reply};

use super::{Database, LastRead, Read};
use crate::files::Files;
use crate::hbase::shell;
use crate::{Error, Result};

/// Room for the largest cell, with every byte of it escaped.
const LONGEST_STATEMENT: usize = 64 << 20;

impl Database {
    /// The language that statements are read in.
    pub fn language(&self) -> Language {
        self.session.language
    }

    /// Changes the language, as `.lang` does.
    pub fn set_language(&mut self, language: Language) {
        self.session.language = language;
    }

    /// Runs one statement. [`Script`] cuts longer text into statements.
    pub fn execute(&mut self, statement: &str) -> Reply {
        self.execute_with(statement, &mut |_| Err("there are no files here".to_string()))
    }

    /// Runs one statement, and keeps no record of it.
    pub(super) fn dispatch(&mut self, statement: &str, files: &mut Files<'_>) -> Reply {
        let language = self.session.language;
        let mut reply = Reply { statement: statement.to_string(), language, ..Reply::default() };
        self.committing(|database| {
            let outcome = database.run(statement, files, &mut reply);
            if let Err(error) = outcome.and(database.settle_ring(&mut reply)) {
                fail(&mut reply, &error);
            }
        });
        if reply.ok() {
            self.remember_read(statement);
        }
        reply
    }

    fn run(&mut self, statement: &str, files: &mut Files<'_>, reply: &mut Reply) -> Result<()> {
        if statement.len() > LONGEST_STATEMENT {
            let most = LONGEST_STATEMENT >> 20;
            return Err(Error::invalid(format!("A statement may be {most} MiB long."))
                .hint("Cut it into several, or import the data from a file."));
        }
        match self.session.language {
            _ if is_dot_command(statement) => self.run_dot_command(statement, files, reply),
            Language::Hbase => {
                self.run_shell_command(reply);
                Ok(())
            }
            Language::Cql | Language::Cli => self.run_cassandra(files, reply),
            #[cfg(feature = "sql")]
            Language::Sql => self.run_query(statement, reply),
            #[cfg(not(feature = "sql"))]
            Language::Sql => Err(Error::invalid("This build of colfam has no SQL.")),
        }
    }

    /// Runs every statement of a script, going on after any that fail.
    pub fn execute_script(&mut self, script: &str) -> Vec<Reply> {
        let mut script = Script::new(script);
        let mut replies: Vec<Reply> = Vec::new();
        while replies.last().is_none_or(|reply| !reply.exit)
            && let Some(statement) = script.next_statement(self.session.language)
        {
            replies.push(self.execute(statement.text));
        }
        replies
    }

    fn run_shell_command(&mut self, reply: &mut Reply) {
        let (ruby, width) = (&mut self.session.ruby, self.session.terminal.width);
        let outcome = shell::run(&mut self.cluster, ruby, reply, width);
        let Some(table) = outcome.table.filter(|_| reply.ok()) else { return };
        // Layouts hold only what is visible, so a raw scan cannot be run on them.
        if let Some(scan) = outcome.scan.filter(|scan| !scan.raw) {
            let (statement, tables) = (reply.statement.clone(), vec![table.clone()]);
            self.session.last_read = Some(LastRead { statement, tables, read: Read::Scan(scan) });
        }
        self.session.table = Some(table);
    }
}

pub(super) fn fail(reply: &mut Reply, error: &Error) {
    reply.text = format!("ERROR: {}\n", printable(&error.to_string()));
    reply.error = Some(error.diagnostic());
}
