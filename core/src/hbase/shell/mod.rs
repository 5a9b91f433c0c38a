//! The HBase shell: its [`ruby`], its [`commands`], and the way it prints.

mod arguments;
mod commands;
mod definition;
mod describe;
mod formatter;
mod help;
mod namespaces;
mod options;
mod output;
mod query;
mod reads;
mod regions;
mod ruby;
mod tables;
mod writes;

use colfam_protocol::{Reply, format};

use self::arguments::Arguments;
pub use self::describe::declaration;
use self::output::Output;
pub use self::ruby::Session;
use self::ruby::{Argument, Host, Value};
use super::Cluster;
use super::namespace::{SYSTEM_NAMESPACE, no_system_tables};
use crate::model::{Scan, names};
use crate::{Error, Result};

/// A statement's writes are all held in memory until it ends.
const MOST_WRITTEN: usize = 256 << 20;

/// What a statement did, beyond its reply.
#[derive(Default)]
pub struct Outcome {
    /// The table that it worked on last.
    pub table: Option<String>,
    /// The read that it ended with, which can be made again on other layouts.
    pub scan: Option<Scan>,
}

/// One statement's surroundings.
struct Shell<'a> {
    cluster: &'a mut Cluster,
    reply: &'a mut Reply,
    out: Output,
    outcome: Outcome,
    /// What the current command gives back to Ruby.
    returned: Value,
    /// The command that failed, if it was a command that did.
    failed: Option<&'static str>,
    /// How many commands have changed something. Only a loop runs more than one.
    changes: u64,
    /// The size of those commands' arguments.
    written: usize,
}

/// Runs `reply.statement` and fills in the rest of the reply. `width` is the terminal's, if any.
///
/// Each command happens whole or not at all. A loop stops at the first that fails, and what the
/// earlier ones did stays done.
pub fn run(
    cluster: &mut Cluster,
    session: &mut Session,
    reply: &mut Reply,
    width: Option<usize>,
) -> Outcome {
    let statement = reply.statement.clone();
    let (out, outcome) = (Output::new(width), Outcome::default());
    let (returned, failed, changes, written) = Default::default();
    let mut shell = Shell { cluster, reply, out, outcome, returned, failed, changes, written };
    match session.run(&statement, &mut shell) {
        Ok(Value::Nil) => {}
        Ok(value) => shell.reply.returned = Some(format::printable(&value.inspect())),
        Err(error) => shell.fail(error),
    }
    shell.reply.text = shell.out.finish();
    shell.outcome
}

impl Host for Shell<'_> {
    fn command(&mut self, name: &str, arguments: Vec<Argument>, end: usize) -> Result<Value> {
        let command = commands::named(name)?;
        if self.written > MOST_WRITTEN {
            let message = format!("One statement may write {} MiB", MOST_WRITTEN >> 20);
            return Err(Error::invalid(message).hint("Write the rest in another loop."));
        }
        let revision = self.cluster.last_revision;
        let size: usize = arguments.iter().map(|argument| argument.value.size()).sum();
        self.reply.timed |= !["help", "table_help", "exit", "quit"].contains(&name);
        let result = (command.run)(self, &mut Arguments::new(arguments, end));
        self.failed = result.is_err().then_some(command.name);
        if self.cluster.last_revision != revision {
            (self.changes, self.written) = (self.changes + 1, self.written + size);
        }
        result.and_then(|()| self.out.check_size()).map(|()| std::mem::take(&mut self.returned))
    }

    fn print(&mut self, text: &[u8]) -> Result<()> {
        self.out.write(&String::from_utf8_lossy(text));
        self.out.check_size()
    }

    fn turn(&mut self, turns: u64) -> Result<()> {
        if turns.is_multiple_of(256) {
            self.cluster.watcher.report("Looping", turns, 0)
        } else {
            Ok(())
        }
    }
}

impl Shell<'_> {
    fn fail(&mut self, mut error: Error) {
        if self.changes > 0 {
            if error == Error::Cancelled {
                error = Error::invalid("Cancelled.");
            }
            let changes = format::count(self.changes, "change");
            self.note(format!(
                "The statement stopped part way, and the {changes} before that stayed."
            ));
        }
        self.out.error(&error, self.failed);
        let mut diagnostic = error.diagnostic();
        diagnostic.span.take_if(|span| self.reply.statement.get(span.clone()).is_none());
        diagnostic.hint = diagnostic.hint.or_else(|| self.advice(&error));
        self.reply.error = Some(diagnostic);
    }

    /// How to mend the errors that come from below the shell, which cannot name its commands.
    fn advice(&self, error: &Error) -> Option<String> {
        let suggest = |typed: &str, known: Vec<&str>| {
            Error::invalid("").suggest(typed, &known).diagnostic().hint
        };
        match error {
            Error::NoSuchTable(name) => {
                suggest(name, self.cluster.tables().map(|table| table.name()).collect())
            }
            Error::NoSuchFamily { table, family } => {
                let families = &self.cluster.table(table).ok()?.schema.families;
                suggest(family, families.iter().map(|family| family.name.as_str()).collect())
            }
            Error::TableDisabled(name) => Some(format!("First: enable '{name}'")),
            _ => None,
        }
    }

    /// Tells the user something once, however often a loop comes by.
    fn note(&mut self, note: String) {
        if !self.reply.notes.contains(&note) && self.reply.notes.len() < 20 {
            self.reply.notes.push(note);
        }
    }

    fn ignore(&mut self, key: &str) {
        self.note(format!("{key} means nothing to this command. HBase ignores it too."));
    }

    /// Takes the table name that most commands start with.
    fn table_name(&mut self, arguments: &mut Arguments) -> Result<String> {
        let argument = arguments.required("a table name")?;
        let name = match &argument.value {
            Value::Table(name) => name.clone(),
            _ => names::plain_table(&argument.text()?).to_string(),
        };
        let is_system = names::split_table(&name).0 == SYSTEM_NAMESPACE;
        let checked = if is_system { Err(no_system_tables()) } else { names::check_table(&name) };
        checked.map_err(|error| error.at(argument.span))?;
        self.outcome = Outcome { table: Some(name.clone()), scan: None };
        Ok(name)
    }
}
