//! CQL, and the commands of cqlsh.
//!
//! A statement is [parsed](parse) into a [`tree`], its terms are given types as [`expression`]s,
//! and its WHERE becomes [restrictions](restrict). A [`select`] then scans rows, and a [`write`]
//! makes cells. Refusals are in Cassandra's words, and [`print`] lays results out as cqlsh does.

mod commands;
mod copy;
mod define;
mod describe;
mod dialect;
mod expression;
mod parse;
mod print;
mod restrict;
mod rows;
mod select;
mod system;
mod tree;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use colfam_protocol::format::{count, printable};
use colfam_protocol::syntax::{Token, tokens};
use colfam_protocol::{Language, Reply, SavedFile};

pub use self::define::options::Property;
use self::expression::Moment;
use self::parse::lacking;
use self::rows::Rows;
use self::tree::Qualified;
use super::Cassandra;
use super::catalog::{ONE_REPLICA, SYSTEM_KEYSPACES};
use super::column_family::Assumed;
use super::level::Level;
use super::parser::Parser;
use super::schema::{Keyspace, Table};
use super::types::uuid;
use crate::files::Files;
use crate::{Error, Result, Terminal};

/// What a shell remembers between statements.
#[derive(Clone)]
pub struct Client {
    pub keyspace: Option<String>,
    pub level: Level,
    pub serial: Level,
    pub page_size: Option<usize>,
    pub expands: bool,
    pub traces: bool,
    /// By each column family's full name.
    pub assumed: BTreeMap<String, Assumed>,
}

impl Default for Client {
    fn default() -> Client {
        let page_size = Some(commands::PAGE_SIZE);
        Client {
            keyspace: None,
            level: Level::One,
            serial: Level::Serial,
            page_size,
            expands: false,
            traces: false,
            assumed: BTreeMap::new(),
        }
    }
}

/// One statement as it runs.
struct Shell<'s, 'c> {
    cassandra: &'s mut Cassandra<'c>,
    client: &'s mut Client,
    terminal: Terminal,
    moment: Moment,
    warnings: Vec<String>,
    text: String,
    rows: colfam_protocol::Rows,
    saves: Option<SavedFile>,
}

/// Whether a statement's first word is this one, in any letter case.
pub fn starts_with(statement: &str, word: &str) -> bool {
    let first = tokens(statement, Language::Cql).find(Token::is_significant);
    first.is_some_and(|token| token.text.eq_ignore_ascii_case(word))
}

/// The file that a statement names, if it is a SOURCE. It is for the caller to run.
pub fn source(statement: &str) -> Option<String> {
    let mut parser =
        starts_with(statement, "SOURCE").then(|| Parser::new(statement, Language::Cql))?;
    parser.after("SOURCE", Parser::string).ok().flatten().filter(|_| parser.is_finished())
}

/// Runs the reply's statement, and fills in the rest of the reply.
pub fn run(
    cassandra: &mut Cassandra<'_>,
    client: &mut Client,
    terminal: Terminal,
    files: &mut Files<'_>,
    reply: &mut Reply,
) -> Result<()> {
    let mut shell = Shell::new(cassandra, client, terminal);
    let mut parser = Parser::new(&reply.statement, Language::Cql);
    let outcome = match parser.peek(0).to_uppercase().as_str() {
        "EXIT" | "QUIT" => {
            reply.exit = true;
            Ok(())
        }
        "COPY" => shell.copy(&mut parser, files),
        _ => shell.run(&mut parser),
    };
    let Shell { text, rows, saves, cassandra, .. } = shell;
    match outcome {
        Ok(()) => (reply.text, reply.rows, reply.saves) = (text, rows, saves.into_iter().collect()),
        Err(Error::Waiting) => return Err(Error::Waiting),
        Err(error) => {
            let ((message, advice), mut diagnostic) =
                (print::error(&error, cassandra.ring), error.diagnostic());
            reply.text = printable(&message) + "\n";
            (diagnostic.message, diagnostic.hint) =
                (message, diagnostic.hint.or(advice.map(String::from)));
            reply.error = Some(diagnostic);
        }
    }
    Ok(())
}

impl<'s, 'c> Shell<'s, 'c> {
    fn new(
        cassandra: &'s mut Cassandra<'c>,
        client: &'s mut Client,
        terminal: Terminal,
    ) -> Shell<'s, 'c> {
        let attempt = &cassandra.attempt;
        let moment = Moment {
            stamp: attempt.stamp,
            random: fastrand::Rng::with_seed(attempt.seed),
            turns: 0,
        };
        Shell {
            cassandra,
            client,
            terminal,
            moment,
            warnings: Vec::new(),
            text: String::new(),
            rows: Default::default(),
            saves: None,
        }
    }

    fn statement(&mut self, text: &str) -> Result<()> {
        self.run(&mut Parser::new(text, Language::Cql))
    }

    fn run(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        if let Some(text) = self.command(parser)? {
            self.text = text;
            return Ok(());
        }
        let word = parser.peek(0).to_uppercase();
        let rows = match word.as_str() {
            "DESC" | "DESCRIBE" => return self.describe(parser).map(|text| self.text = text),
            "USE" => return self.use_keyspace(parser),
            _ => self.request(&word, parser)?,
        };
        if let Some(rows) = &rows {
            rows.rows.iter().for_each(|row| self.rows.push(|| print::show(&rows.columns, row)));
            print::pages(rows, self.client, self.terminal, &mut self.text)?;
            if word == "SELECT" {
                self.text += &format!("\n({} rows)\n", rows.rows.len());
            } else if self.terminal.width.is_some() {
                self.text.push('\n');
            }
        }
        self.text += &print::warnings(&self.warnings);
        if self.client.traces {
            let (reading, session) = (
                &self.cassandra.reading,
                uuid::timed(self.moment.stamp.wrapping_mul(10), &mut self.moment.random),
            );
            let read = format!(
                "Read {} and {}",
                count(reading.cells_returned, "live cell"),
                count(reading.tombstones, "tombstone")
            );
            self.text += &print::trace(
                self.cassandra.ring,
                &session,
                if reading.tables.is_empty() { "" } else { &read },
            );
        }
        Ok(())
    }

    /// A statement for the server.
    fn request(&mut self, word: &str, parser: &mut Parser<'_>) -> Result<Option<Rows>> {
        match word {
            "SELECT" => {
                let select = parser.select()?;
                let keyspace = self.keyspace_of(&select.table)?;
                if keyspace.starts_with("system")
                    && !self.cassandra.ring.keyspaces.contains_key(&keyspace)
                {
                    return self.select_system(&keyspace, &select).map(Some);
                }
                self.select(&select).map(Some)
            }
            "INSERT" | "UPDATE" | "DELETE" => {
                let modify = parser.modify()?;
                parser.finish().and_then(|()| self.modify(&modify))
            }
            "BEGIN" => self.batch(&parser.batch()?),
            "CREATE" | "ALTER" | "DROP" => self.define(parser).map(|()| None),
            "TRUNCATE" => {
                _ = parser.eat("TRUNCATE TABLE")
                    || parser.eat("TRUNCATE COLUMNFAMILY")
                    || parser.eat("TRUNCATE");
                let name = parser.qualified()?;
                let (_, table) = parser.finish().and_then(|()| self.table(&name))?;
                self.cassandra.truncate(&table).map(|()| None)
            }
            "GRANT" | "REVOKE" | "LOGIN" => Err(lacking("roles").at(parser.span())),
            "LIST" if ["ROLES", "USERS", "ALL"].contains(&&*parser.peek(1).to_uppercase()) => {
                Err(lacking("roles").at(parser.span()))
            }
            "CAPTURE" => Err(lacking("CAPTURE")
                .at(parser.span())
                .hint("Send colfam's output to a file instead.")),
            "SOURCE" => parser
                .expect("SOURCE")
                .and_then(|()| parser.string())
                .and_then(|_| parser.finish())
                .map(|()| None),
            "GET" | "SET" | "LIST" => Err(parser
                .expected("CQL")
                .hint("For cassandra-cli, first type .lang cli. For HBase, .lang hbase.")),
            _ => Err(parser.expected("a statement").suggest(
                word,
                &[
                    "SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "DESCRIBE", "ALTER", "DROP",
                    "USE", "HELP",
                ],
            )),
        }
    }

    fn use_keyspace(&mut self, parser: &mut Parser<'_>) -> Result<()> {
        parser.advance();
        let (name, ring) = (parser.name()?, &self.cassandra.ring);
        parser.finish()?;
        if !ring.keyspaces.contains_key(&name.text)
            && !SYSTEM_KEYSPACES.contains(&name.text.as_str())
        {
            return Err(ring
                .no_keyspace(format!("Keyspace '{}' does not exist", name.text), &name.text)
                .at(name.span));
        }
        self.client.keyspace = Some(name.text);
        Ok(())
    }

    fn keyspace_of(&self, name: &Qualified) -> Result<String> {
        name.keyspace
            .as_ref()
            .map(|it| &it.text)
            .or(self.client.keyspace.as_ref())
            .cloned()
            .ok_or_else(|| {
                let error = Error::invalid(
                    "No keyspace has been specified. USE a keyspace, or explicitly specify \
                     keyspace.tablename",
                );
                let keyspaces = &self.cassandra.ring.keyspaces;
                let likeliest = keyspaces
                    .values()
                    .find(|it| it.tables.contains_key(&name.name.text))
                    .or(keyspaces.values().next());
                error.at(name.name.span.clone()).hint(match likeliest {
                    Some(keyspace) => format!(
                        "Try: USE {};",
                        colfam_protocol::syntax::cassandra::cql_name(&keyspace.name)
                    ),
                    None => format!("Make one with: CREATE KEYSPACE shop {ONE_REPLICA};"),
                })
            })
    }

    fn table(&self, name: &Qualified) -> Result<(Arc<Keyspace>, Arc<Table>)> {
        let (ring, keyspace) = (&self.cassandra.ring, self.keyspace_of(name)?);
        let found = ring.keyspace(&keyspace).and_then(|it| {
            Ok((Arc::clone(it), Arc::clone(ring.table(&keyspace, &name.name.text)?)))
        });
        found.map_err(|error| error.at(name.name.span.clone()))
    }
}
