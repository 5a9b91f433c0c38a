//! Reads a table from outside the ring, so that looking at it changes nothing.
//!
//! No message is sent and no replica is repaired. Every node's files are merged, whether it is up
//! or not, so this is what the table will hold once all of them agree.

use super::Ring;
use super::cell::Cell;
use super::layout;
use super::row::Row;
use super::scan::{Next, Visitor};
use super::schema::Table;
use crate::model::{CellKind, KeyRange};
use crate::storage::{StoreReader, Trace, last_write};
use crate::{Result, Watcher};

impl Ring {
    /// A reader of every node's replica at once.
    pub fn reader(&self, table: &Table) -> StoreReader<'_> {
        let replicas = self.nodes.iter().filter_map(|node| node.replicas.get(&table.id));
        StoreReader::join(replicas.map(|replica| replica.data.reader()))
    }

    /// Visits the rows that are live at `now`, in seconds, as a scan of everything would.
    pub fn peek(
        &self,
        table: &Table,
        now: u32,
        watcher: &Watcher,
        visit: &mut Visitor<'_>,
    ) -> Result<()> {
        let (mut reader, mut trace, mut partitions) = (self.reader(table), Trace::default(), 0);
        reader.seek(&KeyRange::default(), &mut trace)?;
        while let Some(key) = reader.row().map(Vec::from) {
            let mut cells = Vec::<Cell>::new();
            last_write::read_row(&mut reader, &key, &mut trace, |cell| {
                let cell = last_write::expire(cell, now);
                let is_live = cell.kind == CellKind::Put && !table.has_dropped(&cell);
                cells.extend(is_live.then(|| cell.into()));
                Ok(())
            })?;
            let (statics, mut rest) = layout::split_statics(&cells);
            let key_parts = table.key_parts(&key);
            let whole = Row::of_statics(table, &key, &key_parts, statics);
            let is_bare = rest.is_empty() && !statics.is_empty();
            let mut next = if is_bare { visit(&whole)? } else { Next::Row };
            while next == Next::Row
                && let Some(row) = whole.next(&mut rest, false)
            {
                next = visit(&row)?;
            }
            if next == Next::Nothing {
                break;
            }
            partitions += 1;
            watcher.tick("Reading", partitions, 0)?;
        }
        Ok(())
    }
}
