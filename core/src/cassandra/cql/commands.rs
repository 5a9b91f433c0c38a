//! cqlsh's own commands. They change the client, and the server never sees them.

use super::Shell;
use super::system::VERSION;
use crate::cassandra::catalog::CLUSTER;
use crate::cassandra::level::Level;
use crate::cassandra::parser::Parser;
use crate::{Error, Refusal, Result};

pub const PAGE_SIZE: usize = 100;

const HELP: &str = "
Statements end with a semicolon:
  CREATE | ALTER | DROP   KEYSPACE, TABLE, TYPE or INDEX
  USE  SELECT  INSERT  UPDATE  DELETE  TRUNCATE  BEGIN BATCH … APPLY BATCH

The shell's own commands:
  DESCRIBE KEYSPACES | TABLES | TYPES | SCHEMA | name
  CONSISTENCY [level]     SERIAL CONSISTENCY [level]
  EXPAND ON | OFF         PAGING ON | OFF | rows        TRACING ON | OFF
  COPY table [(columns)] FROM | TO 'file.csv' [WITH HEADER = TRUE]
  SOURCE 'file.cql'       SHOW VERSION | HOST           EXIT

For views, the ring and nodetool, type .help
";

impl Shell<'_, '_> {
    /// Runs a command, if the statement is one, and returns what it prints.
    pub(super) fn command(&mut self, parser: &mut Parser<'_>) -> Result<Option<String>> {
        let (typed, word) = (parser.peek(0), parser.peek(0).to_uppercase());
        let is_serial = parser.eat("SERIAL CONSISTENCY");
        if !is_serial
            && !["CONSISTENCY", "EXPAND", "TRACING", "PAGING", "SHOW", "HELP", "?", "CLEAR", "CLS"]
                .iter()
                .any(|it| parser.eat(it))
        {
            return Ok(None);
        }
        let (span, argument) =
            (parser.span(), (!parser.is_finished()).then(|| parser.advance().to_uppercase()));
        let improper = |choices: &str| {
            let message = format!("Improper {typed} command.");
            Error::refused(Refusal::Shell, message)
                .at(span.clone())
                .hint(format!("Choose from {choices}."))
        };
        if word != "HELP" {
            parser.finish()?;
        }
        let client = &mut *self.client;
        let switch = |is_on: &mut bool| {
            let wanted = argument.as_deref().map(|it| {
                ["OFF", "ON"]
                    .iter()
                    .position(|known| *known == it)
                    .ok_or_else(|| improper("ON and OFF"))
            });
            let (verb, now) = match wanted.transpose()?.map(|place| place == 1) {
                None => ("is", *is_on),
                Some(wanted) => (if wanted == *is_on { "is already" } else { "set to" }, wanted),
            };
            *is_on = now;
            Ok(format!("{word} {verb} {}\n", if now { "ON" } else { "OFF" }))
        };
        Ok(Some(match (word.as_str(), argument.as_deref()) {
            ("CONSISTENCY", None) => {
                format!("Current consistency level is {}.\n", client.level.name())
            }
            ("SERIAL", None) => {
                format!("Current serial consistency level is {}.\n", client.serial.name())
            }
            ("CONSISTENCY", Some(name)) => {
                client.level = Level::named(name)
                    .ok_or_else(|| improper(&Level::ALL.map(|(_, name)| name).join(", ")))?;
                format!("Consistency level set to {name}.\n")
            }
            ("SERIAL", Some(name)) => {
                client.serial = Level::named(name)
                    .filter(|level| level.is_serial())
                    .ok_or_else(|| improper("SERIAL and LOCAL_SERIAL"))?;
                format!("Serial consistency level set to {name}.\n")
            }
            ("EXPAND", _) => switch(&mut client.expands)?,
            ("TRACING", _) => switch(&mut client.traces)?,
            ("PAGING", given) => {
                let (size, mut is_on) = (
                    given.and_then(|it| it.parse().ok()).filter(|&size: &usize| size > 0),
                    client.page_size.is_some(),
                );
                let text = if size.is_some() { String::new() } else { switch(&mut is_on)? };
                client.page_size = size.or(is_on.then(|| client.page_size.unwrap_or(PAGE_SIZE)));
                client
                    .page_size
                    .into_iter()
                    .fold(text, |text, size| format!("{text}Page size: {size}\n"))
            }
            ("SHOW", Some("VERSION")) => format!(
                "[colfam {} | answers as Cassandra {VERSION} | CQL spec 3.4.7]\n",
                env!("CARGO_PKG_VERSION")
            ),
            ("SHOW", Some("HOST")) => {
                let ring = &self.cassandra.ring;
                format!(
                    "Connected to {CLUSTER} at {}:9042\n",
                    ring.node(ring.coordinator()?).address()
                )
            }
            ("SHOW", _) => {
                return Err(improper("VERSION and HOST")
                    .hint("For a list of tables or keyspaces, use DESCRIBE."));
            }
            ("HELP" | "?", _) => HELP.to_string(),
            _ => String::new(),
        }))
    }
}
