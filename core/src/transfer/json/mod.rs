//! Walks JSON a value at a time, so that a file is never held as a tree.
//!
//! Values stay as the text that the file gave them. So `1.10` and a twenty-digit id are not
//! rounded, and every value knows its own line.

pub mod documents;
mod envelope;
pub mod rest;

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::input::{fault, line_at};
use crate::{Error, Result};

pub fn starts_as_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('{'), Some('"' | '}')) | (Some('['), Some('{' | ']'))
    )
}

/// A value that is known to be well formed, in the text of its whole file.
#[derive(Clone, Copy)]
pub struct Json<'a> {
    file: &'a str,
    pub raw: &'a str,
}

pub type Fields<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

impl<'a> Json<'a> {
    /// The value that starts at an offset, or after white space there.
    pub fn at(file: &'a str, offset: usize) -> Result<Json<'a>> {
        let mut parser = serde_json::Deserializer::from_str(&file[offset..]);
        let value = <&RawValue>::deserialize(&mut parser);
        Ok(Json { file, raw: value.map_err(|error| malformed(file, offset, &error))?.get() })
    }

    pub fn offset(self) -> usize {
        self.raw.as_ptr().addr() - self.file.as_ptr().addr()
    }

    pub fn end(self) -> usize {
        self.offset() + self.raw.len()
    }

    pub fn is_object(self) -> bool {
        self.raw.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.raw.starts_with('[')
    }

    pub fn fault(self, message: impl fmt::Display) -> Error {
        fault(self.file, self.offset(), message)
    }

    /// An object's fields, in order.
    pub fn fields(self) -> Result<Fields<'a>> {
        if !self.is_object() {
            let found = super::input::quote(self.raw);
            return Err(self.fault(format!("{found} stands where an object should")));
        }
        let pairs = serde_json::Deserializer::from_str(self.raw).deserialize_map(PairsVisitor);
        let pairs = pairs.map_err(|error| malformed(self.file, self.offset(), &error))?;
        let field = |(name, value): (&'a RawValue, &'a RawValue)| {
            let name = Json { raw: name.get(), ..self }.text()?;
            Ok((name.unwrap_or_default(), Json { raw: value.get(), ..self }))
        };
        pairs.into_iter().map(field).collect()
    }

    /// An array's elements, or else the value itself.
    pub fn elements(self) -> Values<'a> {
        Values { file: &self.file[..self.end()], position: self.offset(), open_array: None }
    }

    /// What a cell would hold: a string's content, nothing for null, and anything else as JSON.
    pub fn text(self) -> Result<Option<Cow<'a, str>>> {
        Ok(match self.raw.as_bytes() {
            b"null" => None,
            [b'"', inside @ .., _] if !inside.contains(&b'\\') => {
                Some(self.raw[1..self.raw.len() - 1].into())
            }
            [b'"', ..] => {
                let unescaped = serde_json::from_str::<String>(self.raw);
                Some(unescaped.map_err(|error| malformed(self.file, self.offset(), &error))?.into())
            }
            [b'{' | b'[', ..] => Some(compact(self.raw).into()),
            _ => Some(self.raw.into()),
        })
    }
}

/// The values of a file one after another, with those of an outermost array counted singly.
#[derive(Clone)]
pub struct Values<'a> {
    file: &'a str,
    position: usize,
    open_array: Option<usize>,
}

impl<'a> Values<'a> {
    pub fn new(file: &'a str, position: usize) -> Values<'a> {
        Values { file, position, open_array: None }
    }

    pub fn next(&mut self) -> Result<Option<Json<'a>>> {
        loop {
            let is_gap = |c: char| c.is_whitespace() || c == ',' || c == '\u{feff}';
            let rest = self.file[self.position..].trim_start_matches(is_gap);
            self.position = self.file.len() - rest.len();
            self.open_array = match (rest.bytes().next(), self.open_array) {
                (None, None) => return Ok(None),
                (None, Some(start)) => {
                    return Err(fault(
                        self.file,
                        start,
                        "the list that opens here is never closed",
                    )
                    .hint("The file may be cut short."));
                }
                (Some(b'['), None) => Some(self.position),
                (Some(b']'), Some(_)) => None,
                _ => {
                    let value = Json::at(self.file, self.position)?;
                    self.position = value.end();
                    return Ok(Some(value));
                }
            };
            self.position += 1;
        }
    }
}

/// serde_json counts lines from where it started.
fn malformed(file: &str, start: usize, error: &serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    if error.is_eof() {
        return fault(file, start, "the JSON that starts here is never closed")
            .hint("The file may be cut short.");
    }
    let line = line_at(file, start) + error.line().saturating_sub(1);
    Error::invalid(format!("Line {line} is not valid JSON: {cause}.")).hint(
        "JSON has double quotes only, null for NaN, no comments, and no comma after the last.",
    )
}

/// The same value gives the same cell, however the file was indented.
fn compact(json: &str) -> String {
    let (mut in_string, mut is_escaped) = (false, false);
    let is_kept = |&character: &char| {
        in_string ^= character == '"' && !is_escaped;
        is_escaped = character == '\\' && !is_escaped;
        in_string || !character.is_ascii_whitespace()
    };
    json.chars().filter(is_kept).collect()
}

struct PairsVisitor;

impl<'a> Visitor<'a> for PairsVisitor {
    type Value = Vec<(&'a RawValue, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
