//! How a table lies in wide rows, as it did in Cassandra before 3.0.
//!
//! A partition is one storage row. Everything else about a value goes into its cell's name, so the
//! cells of a partition are sorted by clustering, then by column, then by element.
//!
//! ```text
//! (empty)                               the partition's tombstone
//! RANGES · bounds                       range tombstones
//! STATICS · column · element            static columns
//! ROWS · clustering…                    a row's tombstone
//! ROWS · clustering… · ""               its marker, which INSERT writes
//! ROWS · clustering… · column           a value, or a collection's tombstone
//! ROWS · clustering… · column · element a collection's element, or a node's share of a counter
//! ```
//!
//! A column family is a table with one clustering column, which holds its columns' names. A super
//! column family has two.

use std::ops::Range;

use super::cell::Cell;
use super::schema::{Column, Role, Table};
use super::token;
use super::types::{Type, order};
use crate::model::{CellKind, CellRef};
use crate::{Error, Result};

pub const STATICS: &[u8] = &[2];
pub const ROWS: &[u8] = &[3];
/// Comes before each clustering value.
const VALUE: &[u8] = &[1];
/// Sorts after whatever can follow a prefix, for a column's name is UTF-8.
pub const AFTER: &[u8] = &[0xff];

/// The most bytes in a partition key, and in each clustering value.
pub const MAX_KEY: usize = 65_535;

/// Names from one up to, but not including, another.
pub type Span = Range<Vec<u8>>;

/// The names that start with a prefix.
pub fn span_of(prefix: &[u8]) -> Span {
    prefix.to_vec()..[prefix, AFTER].concat()
}

/// A row's prefix, followed by a column.
pub fn name_in(row: &[u8], column: &str) -> Vec<u8> {
    [row, column.as_bytes(), &[0, 0]].concat()
}

/// What a cell's name says, taken apart.
pub struct Address<'a> {
    /// Empty for a static cell.
    pub clustering: Vec<Vec<u8>>,
    /// The part of the name that all the cells of its row share.
    pub row: &'a [u8],
    /// Empty for a row marker, and nothing for a row's tombstone.
    pub column: Option<&'a str>,
    pub element: &'a [u8],
}

impl Table {
    /// The stored key of the partition with these values.
    pub fn row_key<B: AsRef<[u8]>>(&self, parts: &[B]) -> Result<Vec<u8>> {
        let key = join_key(parts);
        match key.len() {
            0 => Err(Error::invalid("Key may not be empty")),
            1..=MAX_KEY => Ok(token::row_key(&key)),
            length => Err(too_long(length)),
        }
    }

    /// The inverse of [`Table::row_key`].
    pub fn key_parts(&self, row_key: &[u8]) -> Vec<Vec<u8>> {
        let (_, mut key) = token::split(row_key);
        if self.partition_key().len() == 1 {
            return vec![key.into()];
        }
        let next = || {
            let length = u16::from_be_bytes(*key.split_off(..2)?.first_chunk()?);
            key.split_off(..=usize::from(length))?.split_last().map(|(_, part)| part.into())
        };
        std::iter::from_fn(next).collect()
    }

    /// What the names of all the cells with these first clustering values start with.
    pub fn row_prefix<B: AsRef<[u8]>>(&self, clustering: &[B]) -> Vec<u8> {
        let mut prefix = ROWS.to_vec();
        for (column, value) in self.clustering().iter().zip(clustering) {
            prefix.extend(VALUE);
            let start = prefix.len();
            order::write(&column.of, value.as_ref(), &mut prefix);
            if column.is_descending {
                order::flip(&mut prefix[start..]);
            }
        }
        prefix
    }

    /// A name that ends early, as the bound of a range does, gives fewer clustering values.
    pub fn address<'a>(&self, name: &'a [u8]) -> Address<'a> {
        let (mut clustering, mut rest) = (Vec::new(), name.get(1..).unwrap_or_default());
        for column in self.clustering().iter().filter(|_| name.starts_with(ROWS)) {
            let Some(key) = rest.strip_prefix(VALUE) else { break };
            let mut reader = order::Reader { rest: key, is_flipped: column.is_descending };
            let Some(value) = reader.read(&column.of) else { break };
            clustering.push(value);
            rest = reader.rest;
        }
        let row = &name[..name.len() - rest.len()];
        let (column, element) = split_column(rest);
        Address { clustering, row, column, element }
    }

    /// Whether a cell belongs to a column that has since been dropped.
    pub fn has_dropped(&self, cell: &CellRef<'_>) -> bool {
        let mut recent =
            self.dropped.iter().filter(|gone| cell.timestamp <= gone.through).peekable();
        let is_column = cell.qualifier >= STATICS && recent.peek().is_some();
        let column = is_column.then(|| self.address(cell.qualifier).column).flatten();
        recent.any(|gone| Some(gone.column.name.as_str()) == column)
    }

    /// False for a cell that is as good as gone, so that replicas agree whether or not each has
    /// compacted it away: one of a dropped column, or a tombstone past its grace.
    #[inline]
    pub fn heeds(&self, cell: &CellRef<'_>, now: u32) -> bool {
        let counts =
            cell.kind == CellKind::Put || cell.lifetime.deletion_time >= self.gc_before(now);
        counts && !self.has_dropped(cell)
    }

    /// 1.5 and 1.50 sort as one, so a name cannot say which was written. Where a name holds a
    /// decimal, the cell's value ends with the name's parts as they were spelled.
    pub fn needs_spelling(&self, column: Option<&Column>) -> bool {
        let is_decimal = |of: &Type| of.has(&|part| *part == Type::Decimal);
        let keyed = column.filter(|c| c.is_spread && matches!(c.of, Type::Set(_) | Type::Map(..)));
        let is_static = column.is_some_and(|column| column.role == Role::Static);
        keyed.and_then(|column| column.of.item(0)).is_some_and(is_decimal)
            || !is_static && self.clustering().iter().any(|column| is_decimal(&column.of))
    }

    /// A cell's own value, and the parts of its name as they were spelled, if it has those.
    pub fn value_of<'a>(
        &self,
        cell: &'a [u8],
        column: Option<&Column>,
    ) -> (&'a [u8], Vec<&'a [u8]>) {
        let (mut value, mut parts) = (cell, Vec::new());
        if self.needs_spelling(column) {
            let mut take = |length: usize| value.split_off(value.len().checked_sub(length)?..);
            let mut next = || {
                let length = u32::from_be_bytes(*take(4)?.first_chunk()?);
                take(length.checked_sub(1)? as usize)
            };
            parts.extend(std::iter::from_fn(&mut next));
        }
        (value, parts)
    }
}

/// Adds to a value what [`Table::value_of`] takes off. It is read from the end.
pub fn add_spelling<'a>(value: &mut Vec<u8>, parts: impl DoubleEndedIterator<Item = &'a [u8]>) {
    value.extend([0; 4]);
    for part in parts.rev() {
        value.extend(part.iter().chain(&(part.len() as u32 + 1).to_be_bytes()));
    }
}

/// The bytes that are hashed for a token. Each part of a composite key has its length before it.
pub fn join_key<B: AsRef<[u8]>>(parts: &[B]) -> Vec<u8> {
    match parts {
        [only] => only.as_ref().into(),
        _ => parts.iter().flat_map(|part| frame(part.as_ref())).collect(),
    }
}

/// One part of a composite key or name.
pub fn frame(part: &[u8]) -> Vec<u8> {
    [&(part.len() as u16).to_be_bytes(), part, &[0]].concat()
}

pub fn too_long(length: usize) -> Error {
    Error::invalid(format!("Key length of {length} is longer than maximum of {MAX_KEY}"))
}

/// The column and the element, from what follows a row's prefix.
pub fn split_column(rest: &[u8]) -> (Option<&str>, &[u8]) {
    let Some(end) = rest.iter().position(|&byte| byte == 0) else { return (None, &[]) };
    (std::str::from_utf8(&rest[..end]).ok(), rest.get(end + 2..).unwrap_or_default())
}

/// A partition's live cells, as its statics and its rows.
pub fn split_statics(cells: &[Cell]) -> (&[Cell], &[Cell]) {
    cells.split_at(cells.partition_point(|cell| cell.name.as_slice() < ROWS))
}

/// The cells of one column, among those of a row whose prefix has this length.
pub fn cells_of<'a>(cells: &'a [Cell], prefix: usize, column: &str) -> &'a [Cell] {
    let name = column.as_bytes();
    let start = cells.partition_point(|cell| cell.name.get(prefix..) < Some(name));
    let belongs = |cell: &Cell| {
        let rest = cell.name.get(prefix..).and_then(|rest| rest.strip_prefix(name));
        rest.is_some_and(|rest| rest.starts_with(&[0]))
    };
    &cells[start..][..cells[start..].partition_point(belongs)]
}
