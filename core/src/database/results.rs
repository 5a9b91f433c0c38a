//! The forms that a query's rows can take.

use std::collections::BTreeSet;
use std::fmt::Write as _;
use std::io::Write;

use colfam_protocol::Rows;
use colfam_protocol::format::printable;

use crate::relational::sql::Sink;
use crate::relational::{Value, ValueType};
use crate::text::{self, Align, Grid, MAX_REPLY};
use crate::{Error, Result, Terminal};

/// How to write a query's rows. In all three, a blob is text with `\xHH` for its other bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Aligned columns, for people.
    Table,
    /// Comma-separated. Text that a spreadsheet would run as a formula gets a `'` in front.
    Csv,
    /// An array of objects keyed by column name.
    Json,
}

pub trait Writer: Sink {
    fn finish(&mut self) -> Result<()>;
}

pub fn writer<'a>(
    format: Format,
    terminal: Terminal,
    out: &'a mut dyn Write,
) -> Box<dyn Writer + 'a> {
    match format {
        Format::Table => Box::new(TableWriter { out, grid: Grid::new([]), cell: String::new() }),
        Format::Csv => {
            Box::new(CsvWriter { out, is_terminal: terminal.width.is_some(), line: String::new() })
        }
        Format::Json => {
            Box::new(JsonWriter { out, keys: Vec::new(), line: String::new(), is_first: true })
        }
    }
}

fn send(out: &mut dyn Write, text: &str) -> Result<()> {
    out.write_all(text.as_bytes())
        .map_err(|error| Error::invalid(format!("The rows could not be written: {error}")))
}

#[derive(Default)]
pub struct Collector {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Value<'static>>>,
}

impl Sink for Collector {
    fn columns(&mut self, names: &[&str]) -> Result<()> {
        self.columns = names.iter().map(|name| name.to_string()).collect();
        Ok(())
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.rows.push(values.iter().cloned().map(Value::into_owned).collect());
        Ok(())
    }
}

/// Keeps the first rows as values, and passes all of them on.
pub struct Kept<'a> {
    pub rows: &'a mut Rows,
    pub next: &'a mut dyn Sink,
}

impl Sink for Kept<'_> {
    fn columns(&mut self, names: &[&str]) -> Result<()> {
        self.next.columns(names)
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.next.row(values)?;
        self.rows.push(|| values.iter().map(Value::to_string).collect());
        Ok(())
    }
}

/// For a query that is run only to see what it reads.
pub struct Discard;

impl Sink for Discard {
    fn columns(&mut self, _: &[&str]) -> Result<()> {
        Ok(())
    }

    fn row(&mut self, _: &[Value<'_>]) -> Result<()> {
        Ok(())
    }
}

struct TableWriter<'a> {
    out: &'a mut dyn Write,
    grid: Grid,
    cell: String,
}

impl Sink for TableWriter<'_> {
    fn columns(&mut self, names: &[&str]) -> Result<()> {
        self.grid = Grid::new(names.iter().map(|name| printable(name)));
        Ok(())
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        let size = |value: &Value<'_>| match value {
            Value::Text(text) => text.len(),
            Value::Blob(bytes) => bytes.len().saturating_mul(r"\xHH".len()),
            _ => 0,
        };
        if values.iter().map(size).fold(self.grid.size(), usize::saturating_add) > MAX_REPLY {
            return Err(
                text::too_much_output().hint("Add a LIMIT, or use colfam sql with --format csv.")
            );
        }
        for value in values {
            self.cell.clear();
            let _ = write!(self.cell, "{value}");
            if !self.cell.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
                self.cell = printable(&self.cell);
            }
            let is_number = matches!(value, Value::Integer(_) | Value::Real(_));
            self.grid.push(&self.cell, if is_number { Align::Right } else { Align::Left });
        }
        Ok(())
    }
}

impl Writer for TableWriter<'_> {
    fn finish(&mut self) -> Result<()> {
        let mut text = String::new();
        self.grid.draw_plain(&mut text);
        send(self.out, &text)
    }
}

struct CsvWriter<'a> {
    out: &'a mut dyn Write,
    is_terminal: bool,
    line: String,
}

impl CsvWriter<'_> {
    fn push_text(&mut self, text: &str) {
        let is_formula =
            text::starts_as_formula(text) && ValueType::Real.fit(text.as_bytes()).is_none();
        let shown = self.is_terminal.then(|| printable(text));
        let text = shown.as_deref().unwrap_or(text);
        // Quotes tell empty text from NULL, and keep spaces at either end.
        let needs_quotes = text.is_empty()
            || text.contains(['"', ',', ';', '\t', '\n', '\r'])
            || text.trim() != text;
        let (quote, guard) =
            (if needs_quotes { "\"" } else { "" }, if is_formula { "'" } else { "" });
        self.line.extend([quote, guard]);
        if needs_quotes {
            self.line += &text.replace('"', "\"\"")
        } else {
            self.line += text
        }
        self.line += quote;
    }
}

impl Sink for CsvWriter<'_> {
    fn columns(&mut self, names: &[&str]) -> Result<()> {
        self.row(&names.iter().map(|&name| Value::Text(name.into())).collect::<Vec<_>>())
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.line.clear();
        for value in values {
            match value {
                Value::Null => {}
                Value::Integer(_) | Value::Real(_) => _ = write!(self.line, "{value}"),
                Value::Text(text) => self.push_text(text),
                Value::Blob(_) => self.push_text(&value.to_string()),
            }
            self.line.push(',');
        }
        self.line.pop();
        self.line.push('\n');
        send(self.out, &self.line)
    }
}

impl Writer for CsvWriter<'_> {
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}

struct JsonWriter<'a> {
    out: &'a mut dyn Write,
    /// Each column's name, as JSON.
    keys: Vec<String>,
    line: String,
    is_first: bool,
}

impl Sink for JsonWriter<'_> {
    /// A join often has two columns called `id`, and an object can hold only one of them.
    fn columns(&mut self, names: &[&str]) -> Result<()> {
        let mut taken = BTreeSet::new();
        for &name in names {
            let numbered = (2..)
                .map(|n| format!("{name}_{n}"))
                .filter(|other| !names.contains(&other.as_str()));
            let key = [name.to_string()]
                .into_iter()
                .chain(numbered)
                .find(|key| taken.insert(key.clone()));
            self.keys.push(text::json(&key));
        }
        Ok(())
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        self.line.clear();
        self.line += if std::mem::take(&mut self.is_first) { "[\n  {" } else { ",\n  {" };
        for (index, (key, value)) in self.keys.iter().zip(values).enumerate() {
            self.line.extend([if index == 0 { "" } else { ", " }, key, ": "]);
            match value {
                Value::Null => self.line += "null",
                // JSON has no infinity, but this reads back as one.
                Value::Real(number) if number.is_infinite() => {
                    self.line += if *number < 0.0 { "-9e999" } else { "9e999" }
                }
                Value::Integer(_) | Value::Real(_) => _ = write!(self.line, "{value}"),
                Value::Text(text) => self.line += &text::json(text),
                Value::Blob(_) => self.line += &text::json(&value.to_string()),
            }
        }
        self.line.push('}');
        send(self.out, &self.line)
    }
}

impl Writer for JsonWriter<'_> {
    fn finish(&mut self) -> Result<()> {
        send(self.out, if self.is_first { "[]\n" } else { "\n]\n" })
    }
}
