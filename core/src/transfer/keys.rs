//! Settles the row keys of a file that has a record for each row.

use std::borrow::Cow;

use colfam_protocol::format::number;

use super::input::{line_at, quote};
use crate::model::names;
use crate::relational::ValueType;
use crate::storage::head;
use crate::{Error, Result};

/// A row of the file. Only its key is kept; a second pass reads it again.
pub struct Entry<'a> {
    /// Set when the rows are sorted.
    head: u64,
    pub key: Cow<'a, str>,
    pub offset: usize,
}

/// The column or field that the keys were taken from.
pub struct KeySource<'a> {
    pub title: &'a str,
    /// A choice that will not do is an error. A guess gives way to numbering.
    pub is_chosen: bool,
}

impl<'a> Entry<'a> {
    pub fn new(key: Cow<'a, str>, offset: usize) -> Entry<'a> {
        Entry { head: 0, key, offset }
    }
}

/// Sorts the rows by key, and says whether they kept their keys rather than being numbered.
pub fn settle(
    rows: &mut [Entry<'_>],
    source: KeySource<'_>,
    text: &str,
    notes: &mut Vec<String>,
) -> Result<bool> {
    let title = quote(source.title);
    let Some(fault) = sort_and_find_fault(rows, text) else {
        notes.push(describe_key(&title, rows));
        return Ok(true);
    };
    if source.is_chosen {
        let hint = "Mend the file, or choose another key. With none chosen, rows are numbered.";
        return Err(Error::invalid(format!("{title} cannot be the row key: {fault}.")).hint(hint));
    }
    number_rows(rows);
    notes.push(format!(
        "Rows are numbered 1 to {}, and {title} is kept as data. It cannot be the row key: \
         {fault}.",
        number(rows.len() as u64)
    ));
    Ok(false)
}

pub fn number_rows(rows: &mut [Entry<'_>]) {
    rows.sort_unstable_by_key(|row| row.offset);
    for (index, row) in rows.iter_mut().enumerate() {
        *row = Entry::new((index + 1).to_string().into(), row.offset);
    }
    sort(rows);
}

fn describe_key(title: &str, rows: &[Entry<'_>]) -> String {
    let is_fraction = |row: &&Entry<'_>| {
        row.key.contains('.') && ValueType::Real.fit(row.key.as_bytes()).is_some()
    };
    match rows.first().filter(is_fraction) {
        Some(row) => format!(
            "The row key is {title}. A key with a point, such as {}, is text in SQL.",
            quote(&*row.key)
        ),
        None => format!("The row key is {title}."),
    }
}

fn sort(rows: &mut [Entry<'_>]) {
    let stem = head::stem_length(rows.iter().map(|row| row.key.as_bytes()));
    rows.iter_mut().for_each(|row| row.head = head::of(&row.key.as_bytes()[stem..]));
    rows.sort_unstable_by(|a, b| {
        a.head.cmp(&b.head).then_with(|| (&a.key, a.offset).cmp(&(&b.key, b.offset)))
    });
}

/// Says why the keys will not do, if they will not.
fn sort_and_find_fault(rows: &mut [Entry<'_>], text: &str) -> Option<String> {
    if let Some(row) = rows.iter().find(|row| names::check_row_key(row.key.as_bytes()).is_err()) {
        let fault = if row.key.is_empty() { "empty" } else { "too long" };
        return Some(format!("it is {fault} on line {}", line_at(text, row.offset)));
    }
    sort(rows);
    let repeats =
        rows.windows(2).filter(|pair| pair[0].head == pair[1].head && pair[0].key == pair[1].key);
    let [first, again] = repeats.min_by_key(|pair| pair[1].offset)? else { return None };
    let (first_line, line) = (line_at(text, first.offset), line_at(text, again.offset));
    Some(format!("line {line} is a duplicate of line {first_line}, both {}", quote(&*again.key)))
}
