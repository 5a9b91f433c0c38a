//! COPY: a table to CSV, and back. The host reads and writes the file.

use std::sync::Arc;

use colfam_protocol::syntax::cassandra::cql_name;
use colfam_protocol::{Language, SavedFile};

use super::dialect::Dialect;
use super::expression::{Binder, Receiver};
use super::tree::listed;
use super::write::Change;
use super::{Files, Shell};
use crate::cassandra::parser::Parser;
use crate::cassandra::scan::{Next, Query};
use crate::cassandra::schema::{Column, Keyspace, Table};
use crate::cassandra::types::{Style, Type, Value};
use crate::text::{MAX_REPLY, encoding, too_much_output};
use crate::{Error, Refusal, Result};

const ROWS_IN_A_WRITE: usize = 1_000;

impl Shell<'_, '_> {
    pub(super) fn copy(&mut self, parser: &mut Parser<'_>, files: &mut Files<'_>) -> Result<()> {
        parser.advance();
        let name = parser.qualified()?;
        let columns = parser.sees("(").then(|| parser.bracketed(Parser::name)).transpose()?;
        let is_import = parser.eat("FROM");
        if !is_import && !parser.eat("TO") {
            return Err(parser.expected("FROM or TO"));
        }
        if parser.sees("STDIN") {
            return Err(super::parse::lacking("COPY FROM STDIN")
                .at(parser.span())
                .hint("Put the rows in a file."));
        }
        let file = (is_import || !parser.eat("STDOUT")).then(|| parser.string()).transpose()?;
        let dialect = Dialect::parse(parser)?;
        let (keyspace, table) = self.table(&name)?;
        let places: Vec<usize> = match columns {
            Some(names) => names
                .iter()
                .map(|name| table.place_of(&name.text).map_err(|it| it.at(name.span.clone())))
                .collect::<Result<_>>()?,
            None => {
                let mut places: Vec<usize> = (0..table.columns.len()).collect();
                places[table.primary_key().len()..]
                    .sort_by_key(|&place| &table.columns[place].name);
                places
            }
        };
        let start = format!(
            "\nStarting copy of {} with columns [{}].\n",
            table.full_name(),
            listed(places.iter().map(|&it| &table.columns[it].name))
        );
        match file {
            Some(file) if is_import => {
                let contents = files(&file)
                    .map_err(|why| refusal(format!("Can't open '{file}' for reading: {why}")))?;
                let text = encoding::utf8(&contents, &file)?;
                check_header(&text, &table, &places, &dialect)?;
                let rows = self.import(&text, &keyspace, &table, &places, &dialect)?;
                self.text = format!("{start}{rows} rows imported from 1 files (0 skipped).\n");
            }
            Some(name) => {
                let (text, rows) = self.export(&table, &places, &dialect, "\r\n")?;
                (self.text, self.saves) = (
                    format!("{start}{rows} rows exported to 1 files.\n"),
                    Some(SavedFile { name, bytes: text.into() }),
                );
            }
            None => {
                self.text = self
                    .export(&table, &places, &dialect, "\n")?
                    .0
                    .lines()
                    .map(|line| colfam_protocol::format::printable(line) + "\n")
                    .collect()
            }
        }
        Ok(())
    }

    /// Floats keep all their digits, where cqlsh would round them.
    fn export(
        &mut self,
        table: &Arc<Table>,
        places: &[usize],
        dialect: &Dialect,
        ending: &str,
    ) -> Result<(String, usize)> {
        let (mut text, mut rows) = (String::new(), 0);
        if dialect.has_header {
            text += &(dialect
                .join(places.iter().map(|&place| Some(table.columns[place].name.clone())))
                + ending);
        }
        self.cassandra.scan(&Query::all(table), &mut |row| {
            let show = |&place: &usize| {
                Some(table.columns[place].of.show(&row.value(place)?, Style::Exact))
            };
            text += &(dialect.join(places.iter().map(show)) + ending);
            rows += 1;
            if text.len() > MAX_REPLY { Err(too_much_output()) } else { Ok(Next::Row) }
        })?;
        Ok((text, rows))
    }

    /// The file is read twice, so that a bad line stops it before anything is written.
    fn import(
        &mut self,
        text: &str,
        keyspace: &Keyspace,
        table: &Arc<Table>,
        places: &[usize],
        dialect: &Dialect,
    ) -> Result<usize> {
        let (mut rows, mut changes) = (0, Vec::new());
        for is_rehearsal in [true, false] {
            let records =
                dialect.records(text).skip(usize::from(dialect.has_header) + dialect.skipped_rows);
            for (number, (line, fields)) in records.take(dialect.most_rows).enumerate() {
                let change = fields
                    .and_then(|fields| self.parse_row(&fields, keyspace, table, places, dialect))
                    .map_err(|why| {
                        let error = refusal(format!(
                            "Failed to import line {line}: {why}. Nothing was imported."
                        ));
                        let hint = if number == 0 && !dialect.has_header {
                            Some(
                                "If that line names the columns, add WITH HEADER = TRUE."
                                    .to_string(),
                            )
                        } else {
                            why.diagnostic().hint
                        };
                        hint.into_iter().fold(error, Error::hint)
                    })?;
                changes.extend((!is_rehearsal).then_some(change));
                if changes.len() == ROWS_IN_A_WRITE {
                    self.load(&std::mem::take(&mut changes))?;
                }
                rows = number + 1;
                self.cassandra.machine.watcher.tick("Copying", rows as u64, 0)?;
            }
        }
        self.load(&changes).map(|()| rows)
    }

    fn parse_row(
        &mut self,
        fields: &[Option<String>],
        keyspace: &Keyspace,
        table: &Arc<Table>,
        places: &[usize],
        dialect: &Dialect,
    ) -> Result<Change> {
        if fields.len() != places.len() {
            let error = Error::invalid(format!(
                "Invalid row length {} should be {}",
                fields.len(),
                places.len()
            ));
            return Err(error.hint(match fields.len() {
                1 => "If no comma separates the columns, say what does: WITH DELIMITER = ';'",
                _ => "Name each of the file's columns after the table: COPY t (a, b, c) FROM …",
            }));
        }
        let mut value = |of: &Type, name: &str, text: &str| -> Result<Value> {
            if of.is_scalar() {
                return of.parse(if of.is_text() { text } else { text.trim() }).map(Some);
            }
            let mut parser = Parser::new(text, Language::Cql);
            let term = parser.term()?;
            parser.finish().and_then(|()| {
                Binder::new(keyspace, table).value(&term, Receiver(name, of), &mut self.moment)
            })
        };
        let mut values = Vec::with_capacity(places.len());
        for (field, &place) in fields.iter().zip(places) {
            let column = &table.columns[place];
            let field =
                field.as_ref().filter(|text| column.of.is_text() || !text.trim().is_empty());
            values.push((
                place,
                field.map(|text| value(&column.of, &column.name, text)).transpose()?.flatten(),
            ));
        }
        // An empty field is a null, and so writes a tombstone. For a counter, it adds nothing.
        values
            .retain(|(place, value)| value.is_some() || table.columns[*place].of != Type::Counter);
        Ok(Change::inserting(table, values)?.expiring(dialect.ttl))
    }
}

/// cqlsh skips a header unread, and would put values in the wrong columns if they fitted.
fn check_header(text: &str, table: &Table, places: &[usize], dialect: &Dialect) -> Result<()> {
    let Some((_, Ok(header))) = dialect.records(text).next().filter(|_| dialect.has_header) else {
        return Ok(());
    };
    let place_of = |name: &Option<String>| {
        let name = name.as_deref()?.trim();
        let is_alike = |column: &Column| column.name.eq_ignore_ascii_case(name);
        table.place_of(name).ok().or_else(|| table.columns.iter().position(is_alike))
    };
    match header.iter().map(place_of).collect::<Option<Vec<usize>>>() {
        Some(named) if named != places && named.iter().all(|place| places.contains(place)) => {
            let names = listed(named.iter().map(|&place| cql_name(&table.columns[place].name)));
            let message = "The header does not name the columns in the order that COPY would fill \
                           them. Nothing was imported.";
            Err(refusal(message.to_string())
                .hint(format!("Write COPY {} ({names}) FROM …", table.cql_name())))
        }
        _ => Ok(()),
    }
}

fn refusal(message: String) -> Error {
    Error::refused(Refusal::Shell, message)
}
