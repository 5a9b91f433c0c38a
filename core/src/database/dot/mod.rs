//! colfam's own commands. They start with a dot, take one line, and work in every language.

mod consistency;
#[cfg(feature = "sql")]
mod export;
mod history;
mod lab;
mod load;
mod map;
mod network;
mod nodetool;
mod regroup;
mod ring;
mod settings;
mod trouble;
mod words;

use colfam_protocol::Reply;
use colfam_protocol::picture::{View, ViewKind};
use colfam_protocol::syntax::words::DOT_COMMANDS;

use self::words::{Word, Words};
use super::Database;
use crate::files::Files;
use crate::views::draw;
use crate::{Error, Result};

impl Database {
    pub(super) fn run_dot_command(
        &mut self,
        line: &str,
        files: &mut Files<'_>,
        reply: &mut Reply,
    ) -> Result<()> {
        let mut words = Words::parse(line)?;
        let command = words.required("a command")?;
        let name = command.text.to_lowercase();
        let outcome = match name.as_str() {
            ".help" => words.finish().map(|()| reply.text = help()),
            ".exit" | ".quit" => words.finish().map(|()| reply.exit = true),
            ".lang" => self.dot_lang(&mut words),
            ".load" => self.dot_load(&mut words, files, reply),
            ".discover" => self.dot_discover(&mut words, reply),
            ".audit" => self.dot_audit(&mut words, reply),
            ".map" => self.dot_map(&mut words, reply),
            #[cfg(feature = "sql")]
            ".tables" => words.finish().and_then(|()| self.dot_tables(reply)),
            #[cfg(feature = "sql")]
            ".export" => self.dot_export(&mut words, reply),
            ".view" => self.dot_view(&mut words, reply),
            ".generate" => self.dot_generate(&mut words, reply),
            ".lab" => self.dot_lab(&mut words, reply),
            ".regroup" => self.dot_regroup(&mut words, reply),
            ".advise" => self.dot_advise(&mut words, files, reply),
            ".undo" => words.finish().and_then(|()| self.run_undo(reply)),
            ".history" => self.dot_history(&mut words, reply),
            ".share" => self.dot_share(&mut words, reply),
            ".ring" => self.dot_ring(&mut words, reply),
            ".node" => self.dot_node(&mut words, reply),
            ".coordinator" => self.dot_coordinator(&mut words, reply),
            ".network" => self.dot_network(&mut words, reply),
            ".consistency" => self.dot_consistency(&mut words, reply),
            "nodetool" => self.nodetool(&mut words, reply),
            ".crash" => self.dot_crash(&mut words, reply),
            ".clock" => self.dot_clock(&mut words, reply),
            ".set" => self.dot_set(&mut words, reply),
            _ => {
                let names: Vec<&str> = DOT_COMMANDS.iter().map(|(name, ..)| *name).collect();
                return Err(command
                    .error(format!("There is no command {}.", command.text))
                    .suggest(&name, &names));
            }
        };
        // A mistake in the command's own words gets its usage, if it has no better hint.
        outcome.map_err(|error| {
            match (error.diagnostic(), DOT_COMMANDS.iter().find(|(known, ..)| *known == name)) {
                (found, Some((_, usage, _))) if found.hint.is_none() && found.span.is_some() => {
                    error.hint(format!("Usage: {name} {usage}"))
                }
                _ => error,
            }
        })
    }

    fn dot_lang(&mut self, words: &mut Words) -> Result<()> {
        let name = words.required("a language")?;
        words.finish()?;
        self.session.language = name.text.parse().map_err(|message: String| name.error(message))?;
        Ok(())
    }

    fn dot_discover(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let table = self.mapped_table(words.optional())?;
        words.finish()?;
        self.show_mapping(table, reply)
    }

    fn show_mapping(&mut self, table: String, reply: &mut Reply) -> Result<()> {
        let report = self.discover(&table)?;
        reply.text = match self.cassandra_named(&table).filter(|it| !it.is_column_family()) {
            Some(declared) => {
                format!("{table} is {}.\n{}", report.headline, self.describe_sheets(&declared)?)
            }
            None => draw::discovery(&report, self.session.terminal),
        };
        reply.notes = report.notes;
        self.session.table = Some(table);
        Ok(())
    }

    #[cfg(feature = "sql")]
    fn dot_tables(&mut self, reply: &mut Reply) -> Result<()> {
        for table in self.listed_tables()? {
            reply.text += &draw::sql_table(&table.name, &table.columns(), self.session.terminal);
        }
        for table in self.ring.tables() {
            reply.text += &self.describe_sheets(table)?;
        }
        Ok(())
    }

    fn dot_view(&mut self, words: &mut Words, reply: &mut Reply) -> Result<()> {
        let kinds = ViewKind::ALL.map(|kind| (kind, kind.name()));
        let kind = words.required("the name of a view")?.choice("view", &kinds)?;
        let mut view = View { kind, ..View::default() };
        if kind != ViewKind::Lab {
            let named = words.optional();
            view.table = match self.cassandra_shown(kind, named.as_ref().map(|it| it.text.as_str()))
            {
                Some(table) => Some(table.full_name()),
                None if kind == ViewKind::Ring && named.is_none() => None,
                None => Some(self.table_named(named)?),
            };
            let option = if kind == ViewKind::Ring { "key" } else { "from" };
            view.from = words.option(option).map(|word| word.text);
        }
        if kind == ViewKind::Storage {
            view.node =
                words.option("node").map(|it| self.node_named(&it).map(u64::from)).transpose()?;
            let mut number =
                |key| words.option(key).map(|word| word.number(key, 0..=1 << 48)).transpose();
            view.file = number("file")?;
            view.block = if view.file.is_some() { number("block")? } else { None };
        }
        words.finish()?;
        self.show(view, reply)
    }

    fn show(&mut self, view: View, reply: &mut Reply) -> Result<()> {
        reply.text = draw::picture(&self.picture(&view)?, self.session.terminal);
        // A key that is looked for on the ring stays in view.
        let table = view
            .table
            .as_ref()
            .and_then(|name| self.ring.find(name))
            .filter(|_| view.kind == ViewKind::Ring);
        if let (Some(table), Some(key)) = (table, &view.from) {
            self.ring.focus.key = Some((table.id, table.parse_key(key)?));
        }
        self.session.table = view.table.clone().or(self.session.table.take());
        reply.view = Some(view);
        Ok(())
    }

    fn table_named(&self, word: Option<Word>) -> Result<String> {
        match word {
            Some(word) => self.viewed_table(Some(&word.text)).map_err(|error| error.at(word.span)),
            None => self.viewed_table(None),
        }
    }
}

fn read_file(files: &mut Files<'_>, name: &str) -> Result<bytes::Bytes> {
    files(name).map_err(|why| Error::invalid(format!("Cannot read {name}: {why}.")))
}

fn help() -> String {
    crate::text::describe_commands(DOT_COMMANDS) + map::EXAMPLES
}
