//! The CSV that COPY reads and writes, and the options that shape it.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::define::options::is_true;
use super::tree::Name;
use crate::cassandra::edit::MAX_TTL;
use crate::cassandra::parser::Parser;
use crate::text::starts_as_formula;
use crate::{Error, Refusal, Result};

/// Options that only tune how cqlsh shares out the work.
const TUNING: [&str; 17] = [
    "chunksize",
    "ingestrate",
    "maxattempts",
    "maxbatchsize",
    "maxinserterrors",
    "maxparseerrors",
    "maxrequests",
    "minbatchsize",
    "numprocesses",
    "pagesize",
    "pagetimeout",
    "preparedstatements",
    "reportfrequency",
    "ratefile",
    "errfile",
    "floatprecision",
    "doubleprecision",
];

/// Nothing stands for a null.
pub type Fields = Vec<Option<String>>;

pub struct Dialect {
    delimiter: u8,
    quote: u8,
    escape: u8,
    pub has_header: bool,
    null: String,
    pub skipped_rows: usize,
    pub most_rows: usize,
    pub ttl: Option<u32>,
}

impl Dialect {
    pub fn parse(parser: &mut Parser<'_>) -> Result<Dialect> {
        let mut dialect = Dialect {
            delimiter: b',',
            quote: b'"',
            escape: b'\\',
            has_header: false,
            null: String::new(),
            skipped_rows: 0,
            most_rows: usize::MAX,
            ttl: None,
        };
        let mut option = |parser: &mut Parser<'_>| {
            let name = Name { span: parser.span(), text: parser.advance().to_lowercase() };
            parser.expect("=")?;
            let value = parser.constant()?;
            let unfit = |what| {
                Error::refused(
                    Refusal::Shell,
                    format!("{} must be {what}.", name.text.to_uppercase()),
                )
                .at(name.span.clone())
            };
            let character = || {
                if let &[byte] = value.replace("\\t", "\t").as_bytes() {
                    Ok(byte)
                } else {
                    Err(unfit("one character"))
                }
            };
            match name.text.as_str() {
                "delimiter" => dialect.delimiter = character()?,
                "quote" => dialect.quote = character()?,
                "escape" => dialect.escape = character()?,
                "header" => dialect.has_header = is_true(&value),
                "null" | "nullval" => dialect.null = value,
                "skiprows" => {
                    dialect.skipped_rows =
                        value.parse::<u32>().map_err(|_| unfit("a number"))? as usize
                }
                "maxrows" => dialect.most_rows = value.parse().unwrap_or(usize::MAX),
                "ttl" => {
                    dialect.ttl = Some(
                        value
                            .parse()
                            .ok()
                            .filter(|&ttl| i64::from(ttl) <= MAX_TTL)
                            .ok_or_else(|| unfit("a number of seconds"))?,
                    )
                }
                other if TUNING.contains(&other) => {}
                other => {
                    return Err(super::parse::lacking(&format!(
                        "the COPY option {}",
                        other.to_uppercase()
                    ))
                    .at(name.span));
                }
            }
            Ok(())
        };
        parser.after("WITH", |parser| parser.separated("AND", &mut option))?;
        parser.finish().map(|()| dialect)
    }

    /// Quotes tell text that looks like the null from the null itself.
    pub fn join(&self, fields: impl Iterator<Item = Option<String>>) -> String {
        let [delimiter, quote, escape] = [self.delimiter, self.quote, self.escape].map(char::from);
        let spell = |text: String| {
            // A spreadsheet shows the escape and runs nothing, and COPY FROM drops it.
            let is_number = || text.parse::<f64>().is_ok();
            let guard =
                (escape != quote && starts_as_formula(&text) && !is_number()).then_some(escape);
            let is_plain =
                text != self.null && !text.contains([delimiter, quote, escape, '\n', '\r']);
            if is_plain && guard.is_none() {
                return text;
            }
            let escaped = |c| [(c == quote || c == escape).then_some(escape), Some(c)];
            let inside: String =
                guard.into_iter().chain(text.chars().flat_map(escaped).flatten()).collect();
            format!("{quote}{inside}{quote}")
        };
        fields
            .map(|field| field.map_or(self.null.clone(), spell))
            .collect::<Vec<_>>()
            .join(&delimiter.to_string())
    }

    /// Each record that is not blank, with its line.
    pub fn records<'t>(
        &'t self,
        text: &'t str,
    ) -> impl Iterator<Item = (u64, Result<Fields>)> + 't {
        let escape = Some(self.escape).filter(|&escape| escape != self.quote);
        let mut reader =
            ReaderBuilder::new().delimiter(self.delimiter).quote(self.quote).escape(escape).build();
        let (mut rest, mut buffer) = (text.as_bytes(), [0; 4096]);
        let records = std::iter::from_fn(move || {
            let line_ends = rest.iter().take_while(|byte| b"\r\n".contains(byte));
            let line = reader.line() + line_ends.filter(|&&byte| byte == b'\n').count() as u64;
            let (mut fields, mut field, mut start) = (Vec::new(), Vec::new(), rest);
            loop {
                let (outcome, read, written) = reader.read_field(rest, &mut buffer);
                rest = &rest[read..];
                field.extend_from_slice(&buffer[..written]);
                match outcome {
                    ReadFieldResult::End => return None,
                    ReadFieldResult::Field { record_end } => {
                        let spelled = &start[..start.len() - rest.len()];
                        fields.push(self.field(spelled, &std::mem::take(&mut field)));
                        start = rest;
                        if record_end {
                            return Some((line, fields.into_iter().collect::<Result<Fields>>()));
                        }
                    }
                    ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                }
            }
        });
        let is_blank = |fields: &Fields| fields.iter().flatten().all(|text| text.trim().is_empty());
        records.filter(move |(_, fields)| !fields.as_ref().is_ok_and(is_blank))
    }

    /// `spelled` is the field as the file has it, and `meant` as the reader understood it.
    fn field(&self, spelled: &[u8], meant: &[u8]) -> Result<Option<String>> {
        // The reader lets a quote that is never closed swallow the lines after it.
        let (mut quotes, mut bytes) = (0, spelled.iter());
        while let Some(&byte) = bytes.next() {
            quotes += usize::from(byte == self.quote);
            if byte == self.escape && byte != self.quote {
                bytes.next();
            }
        }
        if quotes % 2 == 1 && meant.contains(&b'\n') {
            return Err(Error::invalid("A quote opens a field and is not closed")
                .hint("Close it, and write any quote inside the field twice."));
        }
        let text = String::from_utf8_lossy(meant);
        let text = if quotes > 0 { text.into_owned() } else { self.unescape(&text) };
        Ok((quotes > 0 || text != self.null).then_some(text))
    }

    /// cqlsh writes `5\" disk` with no quotes round it, and the reader knows escapes only in them.
    fn unescape(&self, bare: &str) -> String {
        let [quote, escape] = [self.quote, self.escape].map(char::from);
        let mut characters = bare.chars().peekable();
        let next = || {
            let character = characters.next()?;
            let is_escaped = |next: &char| character == escape && [quote, escape].contains(next);
            characters.next_if(is_escaped).or(Some(character))
        };
        std::iter::from_fn(next).collect()
    }
}
