//! Reads rows through the coordinator, a page at a time, until the reader has enough.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Cassandra;
use super::cell::Cell;
use super::layout::{self, ROWS, Span};
use super::replica::{Lookup, Page, Partition, Request};
use super::row::Row;
use super::schema::Table;
use crate::Result;
use crate::model::{KeyRange, successor};

/// Pages grow to this many rows, so that a small read stays small and a large one is quick.
const LARGEST_PAGE: usize = 16_384;

/// Which rows to read.
#[derive(Clone)]
pub struct Query {
    pub table: Arc<Table>,
    /// Single partitions, or ranges of tokens, in the order to read them.
    pub keys: Vec<KeyRange>,
    /// In order, and not overlapping.
    pub spans: Vec<Span>,
    pub reversed: bool,
    /// Indexes that narrow the rows down. They may let through rows that do not qualify.
    pub lookups: Vec<Lookup>,
    /// How many rows are likely to be enough: in all, and from each partition.
    pub rows: usize,
    pub rows_per_partition: usize,
    /// Whether a partition with statics and no rows gives one row.
    pub shows_bare_statics: bool,
}

/// What a reader wants after a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Next {
    Row,
    Partition,
    Nothing,
}

pub type Visitor<'v> = dyn FnMut(&Row<'_>) -> Result<Next> + 'v;

impl Query {
    /// Every row of a table.
    pub fn all(table: &Arc<Table>) -> Query {
        Query {
            table: Arc::clone(table),
            keys: vec![KeyRange::default()],
            spans: vec![layout::span_of(ROWS)],
            reversed: false,
            lookups: Vec::new(),
            rows: LARGEST_PAGE,
            rows_per_partition: usize::MAX,
            shows_bare_statics: true,
        }
    }

    /// Every row of the partition with this row key.
    pub fn partition(table: &Arc<Table>, key: &[u8]) -> Query {
        Query { keys: vec![KeyRange::single(key)], ..Query::all(table) }
    }
}

impl Cassandra<'_> {
    pub fn scan(&mut self, query: &Query, visit: &mut Visitor<'_>) -> Result<()> {
        let rows = query.rows.clamp(1, LARGEST_PAGE);
        let mut scanner = Scanner { cassandra: self, query, visit, rows };
        for keys in &query.keys {
            for part in scanner.cassandra.ring.cut_by_owner(&query.table, keys) {
                if scanner.range(part)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }
}

struct Scanner<'s, 'c, 'v> {
    cassandra: &'s mut Cassandra<'c>,
    query: &'s Query,
    visit: &'s mut Visitor<'v>,
    /// The size of the next page.
    rows: usize,
}

impl Scanner<'_, '_, '_> {
    fn range(&mut self, keys: KeyRange) -> Result<ControlFlow<()>> {
        let query = self.query;
        if query.lookups.is_empty() {
            return self.pages(keys, &query.spans);
        }
        let hits = self.fetch(keys, &[], &query.lookups)?;
        for Partition { key, cells, .. } in &hits.partitions {
            let named = normalise(cells.iter().map(|cell| layout::span_of(&cell.name)).collect());
            if self.pages(KeyRange::single(key), &intersect(&named, &query.spans))?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn pages(&mut self, mut keys: KeyRange, spans: &[Span]) -> Result<ControlFlow<()>> {
        loop {
            let Page { partitions, has_more } = self.fetch(keys.clone(), spans, &[])?;
            keys.start = partitions.last().map_or(Vec::new(), |last| successor(&last.key));
            for partition in partitions {
                if self.partition(partition, spans)? == Next::Nothing {
                    return Ok(ControlFlow::Break(()));
                }
            }
            if !has_more {
                return Ok(ControlFlow::Continue(()));
            }
            self.grow();
        }
    }

    /// Visits a partition's rows, and fetches the rest of them if it was cut short.
    fn partition(
        &mut self,
        Partition { key, mut cells, mut cut }: Partition,
        spans: &[Span],
    ) -> Result<Next> {
        let Query { table, reversed, .. } = self.query;
        let (key_parts, mut has_rows) = (table.key_parts(&key), false);
        loop {
            cells.retain(|cell| !cell.is_tombstone());
            let (statics, mut rest) = layout::split_statics(&cells);
            let whole = Row::of_statics(table, &key, &key_parts, statics);
            while let Some(row) = whole.next(&mut rest, *reversed) {
                has_rows = true;
                self.cassandra.reading.cells_returned += row.cells.len() as u64;
                if let next @ (Next::Partition | Next::Nothing) = (self.visit)(&row)? {
                    return Ok(next);
                }
            }
            let Some(bound) = cut else {
                let is_bare = !has_rows && !statics.is_empty() && self.query.shows_bare_statics;
                return if is_bare { (self.visit)(&whole) } else { Ok(Next::Row) };
            };
            let all = layout::span_of(ROWS);
            let unread = if *reversed { all.start..bound } else { bound..all.end };
            self.grow();
            let page = self.fetch(KeyRange::single(&key), &intersect(spans, &[unread]), &[])?;
            Partition { cells, cut, .. } = page.partitions.into_iter().next().unwrap_or_default();
        }
    }

    fn grow(&mut self) {
        self.rows = LARGEST_PAGE.min(4 * self.rows);
    }

    fn fetch(&mut self, keys: KeyRange, spans: &[Span], lookups: &[Lookup]) -> Result<Page> {
        let Query { table, reversed, rows_per_partition, .. } = self.query;
        let page = self.cassandra.read(Request {
            table: Arc::clone(table),
            keys,
            spans: spans.to_vec(),
            reversed: *reversed,
            rows: self.rows,
            rows_per_partition: *rows_per_partition,
            lookups: lookups.to_vec(),
            now: self.cassandra.attempt.seconds(),
        })?;
        let reading = &mut self.cassandra.reading;
        reading.tombstones += page.cells().filter(|cell| Cell::is_tombstone(cell)).count() as u64;
        self.cassandra.machine.watcher.report("Reading", reading.trace.cells_examined, 0)?;
        Ok(page)
    }
}

/// The same names, as spans that are in order, apart, and not empty.
pub fn normalise(mut spans: Vec<Span>) -> Vec<Span> {
    spans.retain(|span| span.start < span.end);
    spans.sort_by(|a, b| a.start.cmp(&b.start));
    spans.dedup_by(|next, last| {
        let touches = next.start <= last.end;
        if touches && next.end > last.end {
            last.end = std::mem::take(&mut next.end);
        }
        touches
    });
    spans
}

/// The names that are in both of two normalised lists.
pub fn intersect(mut a: &[Span], mut b: &[Span]) -> Vec<Span> {
    let mut both = Vec::new();
    while let (Some(first), Some(second)) = (a.first(), b.first()) {
        let (start, end) = ((&first.start).max(&second.start), (&first.end).min(&second.end));
        both.extend((start < end).then(|| start.clone()..end.clone()));
        if first.end < second.end { a = &a[1..] } else { b = &b[1..] }
    }
    both
}
